// Objects, aliases and callbacks: a value is exact or opaque.
// RUN: warplint --dump-trace %s -- -I%S/../Inputs | grep -v unseen | FileCheck %s
#include "show.h"
#include <algorithm>
#include <functional>
#include <iostream>
#include <memory>
#include <thread>
#include <vector>

// CHECK-LABEL: function containers
void containers(bool big) {
  std::vector<int> block(1, 128);
  if (big)
    block[0] = 2048;
  if (!big)
    SHOW(block[0]); // CHECK-NEXT: grid (128,
  std::vector<int> taken = std::move(block);
  SHOW(block.size() + 5); // CHECK-NEXT: grid (5,
  std::unique_ptr<int> first(new int(3));
  std::unique_ptr<int> second = std::move(first);
  SHOW(first ? 2048 : *second); // CHECK-NEXT: grid (3,
}

static int compared;
static bool counting(int a, int b) { return ++compared, a < b; }
// CHECK-LABEL: function callbacks
void callbacks() {
  int sizes[3] = {32, 32, 64}, total = 0;
  std::for_each(sizes, sizes + 3, [&](int size) { total += size; });
  SHOW(total); // CHECK-NEXT: grid (load(unknown
  compared = 0;
  std::sort(sizes, sizes + 3, counting);
  SHOW(compared); // CHECK-NEXT: grid (load(unknown
  std::function<void()> later = [&] { total = 64; };
  total = 2048;
  later();
  SHOW(total); // CHECK-NEXT: grid (load(total
}

// CHECK-LABEL: function aliases
int *same(int *place);
void aliases() {
  int threads;
  int *alias = same(&threads);
  threads = 2048;
  *alias = 64;
  SHOW(threads); // CHECK-NEXT: grid (load(unknown
  int sizes[] = {1, 2048, 2};
  *std::max_element(sizes, sizes + 3) = 64;
  SHOW(sizes[1]); // CHECK-NEXT: grid (load(unknown
}

struct Named {
  int tag = 1;
  virtual ~Named() = default;
};
struct Sized {
  int size = 2048;
  virtual int threads() const { return size; }
};
struct Tile : Named, Sized {
  int edge = 16;
  int threads() const override { return edge * edge; }
  void halve() { edge /= 2; }
};
// CHECK-LABEL: function members
void members(bool plain) {
  Tile tile;
  Sized sized;
  const Sized *chosen = plain ? &sized : &tile;
  if (!plain)
    SHOW(chosen->threads()); // CHECK-NEXT: grid (256,
  int Tile::*field = &Tile::edge;
  tile.*field = 8;
  auto method = &Tile::halve;
  (tile.*method)();
  SHOW(tile.edge); // CHECK-NEXT: grid (4,
}

struct Failure {
  int code;
};
struct Worse : Failure {};
void mayFail();
// CHECK-LABEL: function exceptions
void exceptions() {
  int threads = 0;
  try {
    try {
      throw Worse{{64}};
    } catch (int) {
      threads = 2048;
    }
  } catch (const Failure &failure) {
    threads += failure.code;
  } catch (...) {
    threads = 4096;
  }
  SHOW(threads); // CHECK-NEXT: grid (64,
  try {
    mayFail();
    threads = 2048;
  } catch (...) {
  }
  SHOW(threads); // CHECK-NEXT: grid ({{.*}}unknown{{.*}}64
}

static int firstSeen(int value) {
  static const int first = value;
  return first;
}
// CHECK-LABEL: function odds
void odds() {
  firstSeen(64);
  SHOW(firstSeen(2048)); // CHECK-NEXT: grid (64,
  SHOW(int(float(16777217)) - 16777215); // CHECK-NEXT: grid (1,
  double one = 1;
  SHOW(int(one / 49 * 49) + 5); // CHECK-NEXT: grid (5,
  struct Bits {
    unsigned low : 3;
  } bits{};
  SHOW(bits.low = 2048); // CHECK-NEXT: grid (load(unknown
}

// CHECK-LABEL: function printing
void describe(const int *threads);
void printing() {
  int threads = 0;
  describe(&threads);
  threads = 64;
  std::cout << "threads: " << threads << '\n';
  SHOW(threads); // CHECK-NEXT: grid (64,
}

struct Pair {
  int first, second;
};
struct Holder {
  Holder(int count, const int &extra, Pair pair) : total(count + extra + pair.second) {}
  int total;
};
struct Heir : Pair, Holder {
  using Holder::Holder;
  int own = 7;
};
// CHECK-LABEL: function inheritedConstructor
void inheritedConstructor() {
  Heir heir(100, 20, {0, 3});
  SHOW(heir.total); // CHECK-NEXT: grid (123,
  SHOW(heir.own);   // CHECK-NEXT: grid (7,
}
