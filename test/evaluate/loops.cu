// What a loop leaves behind is exact or opaque.
// RUN: warplint --dump-trace %s -- -I%S/../Inputs | FileCheck %s
#include "show.h"

// CHECK-LABEL: function nest
void nest() {
  int cells = 0, weighted = 0;
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column) {
      ++cells;
      weighted += row;
    }
  }
  SHOW(cells);    // CHECK-NEXT: grid (10000,
  SHOW(weighted); // CHECK-NEXT: grid (495000,
}

// CHECK-LABEL: function delayed
void delayed() {
  int last = 1, now = 2048;
  for (int i = 0; i < 50; ++i) {
    last = now;
    now = 128;
  }
  SHOW(last); // CHECK-NEXT: grid (128,
}

// CHECK-LABEL: function sideEffectInTest
void sideEffectInTest() {
  int n = 40, count = 0;
  while (n--)
    ++count;
  SHOW(n + 2); // CHECK-NEXT: grid (1,
  SHOW(count); // CHECK-NEXT: grid (40,
}

// CHECK-LABEL: function noClosedForm
void noClosedForm(int input) {
  int power = 1, levels = 0;
  for (; power < 3000000; power *= 2)
    ++levels;
  SHOW(levels); // CHECK-NEXT: grid (22,
  bool odd = false;
  for (int i = 0; i < 101; ++i)
    odd = !odd;
  SHOW(odd); // CHECK-NEXT: grid (1,
  for (int i = 0; i < 100; ++i)
    input = input * 3 % 7;
  SHOW(input); // CHECK-NEXT: grid ({{.*}}unknown
}

// CHECK-LABEL: function missesItsBound
void missesItsBound() {
  int count = 0;
  for (int i = 10; i != 3 && i < 100; ++i)
    ++count;
  SHOW(count); // CHECK-NEXT: grid (90,
  count = 0;
  for (unsigned i = -3; i < 100; ++i)
    ++count;
  SHOW(count + 1); // CHECK-NEXT: grid (1,
}

// CHECK-LABEL: function shiftOutlastsWidth
void shiftOutlastsWidth() {
  int bits = 1 << 20, i = 0;
  for (; i < 100; ++i)
    bits >>= 1;
  SHOW(i + bits); // CHECK-NEXT: grid (100,
}

static int firstLargeSquare() {
  for (int i = 0; i < 100; ++i)
    if (i * i > 50)
      return i;
  return 0;
}
// CHECK-LABEL: function leavesEarly
void leavesEarly() {
  SHOW(firstLargeSquare()); // CHECK-NEXT: grid ({{.*}}unknown
  int found = 0;
  for (int i = 0;; ++i) {
    if (i * i > 500) {
      found = i;
      break;
    }
  }
  SHOW(found); // CHECK-NEXT: grid (23,
}

// CHECK-LABEL: function pingPong
void pingPong() {
  int first = 1, second = 2;
  int *current = &first;
  for (int i = 0; i < 40; ++i) {
    *current += 1;
    current = current == &first ? &second : &first;
  }
  SHOW(second); // CHECK-NEXT: grid ({{.*}}unknown
}

// CHECK-LABEL: function readsWhatItWrites
void readsWhatItWrites() {
  int table[40] = {1}, sum = 0;
  for (int i = 0; i < 40; ++i) {
    sum += table[0];
    table[i] = 2;
  }
  SHOW(sum); // CHECK-NEXT: grid ({{.*}}unknown
}

// CHECK-LABEL: function endsOutOfSight
bool isDone();
void endsOutOfSight() {
  for (int i = 0; i < 100; ++i) {
    if (i == 50)
      SHOW(2048); // CHECK-NEXT: grid (2048, {{.*}} if {{.*}}unknown
    if (isDone())
      break;
  }
}

// CHECK-LABEL: function mayThrowInLoop
void mayThrowInLoop(int count) {
  int threads = 2048;
  try {
    for (int i = 0; i < count; ++i)
      isDone();
  } catch (...) {
    threads = 32;
  }
  // CHECK: grid (
  // CHECK-NOT: k{{[0-9]+}}
  SHOW(threads);
}

static int searched(int count) {
  for (int i = 0; i < count; ++i)
    if (isDone())
      return 32;
  return 2048;
}
// CHECK-LABEL: function leavesOutOfSight
void leavesOutOfSight(int count) {
  SHOW(searched(count)); // CHECK: grid ({{.*}}unknown
}
