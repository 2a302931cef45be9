// The evaluator follows values through C++'s constructs. Each launch shows the value that it found.
// RUN: warplint --dump-trace %s -- -I%S/../Inputs | FileCheck %s
#include "common.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <vector>

__global__ void k() {}
#define SHOW(value) k<<<(value), 1>>>()

struct Shape {
  int rows = 3, columns = rows + 1;
  int area() const { return rows * columns; }
};
struct Solid : Shape {
  int depth;
  explicit Solid(int depth) : depth(depth) {}
  virtual int volume() const { return area() * depth; }
};
struct Hollow : Solid {
  Hollow() : Solid(2) {}
  int volume() const override { return Solid::volume() - 1; }
};
int setting = 21;
static void twice(int &value) { value *= 2; }
static std::pair<int, int> divide(int a, int b) { return {a / b, a % b}; }

// CHECK-LABEL: program main
int main() {
  SHOW(Shape{}.area()); // CHECK: grid (12,
  const Solid &solid = Hollow();
  SHOW(solid.volume()); // CHECK-NEXT: grid (23,
  twice(setting);
  SHOW(setting); // CHECK-NEXT: grid (42,
  auto [quotient, rest] = divide(47, 10);
  SHOW(quotient * 100 + rest); // CHECK-NEXT: grid (407,
  int total = 0;
  auto add = [&total, step = 5](auto times) { total += step * times; };
  add(2);
  add(1L);
  SHOW(total); // CHECK-NEXT: grid (15,
  std::vector<int> sizes{7, 8};
  sizes.push_back(9);
  for (int size : sizes)
    total += size;
  SHOW(total + sizes.size()); // CHECK-NEXT: grid (42,
  std::array<int, 3> fixed{1, 2, 3};
  SHOW(fixed.back() + std::get<1>(std::make_tuple(1, 50))); // CHECK-NEXT: grid (53,
  SHOW(std::ceil(1000 / 256.0)); // CHECK-NEXT: grid (4,
  SHOW((unsigned char)(200 + 100)); // CHECK-NEXT: grid (44,
  switch (total) {
  case 39: total = 1;
  case 40: ++total; break;
  default: total = 0;
  }
  SHOW(total); // CHECK-NEXT: grid (2,
  try {
    throw 1;
  } catch (int) {
    total = 77;
  }
  SHOW(total); // CHECK-NEXT: grid (77,
  int steps = 0;
  for (int i = 0; i < 1000000; i += 2)
    steps += 3;
  SHOW(steps); // CHECK-NEXT: grid (1500000,
  int kept = 5, lent = 6;
  unknownUse(&lent);
  SHOW(kept); // CHECK-NEXT: unseen code
              // CHECK-NEXT: grid (5,
  SHOW(lent); // CHECK-NEXT: grid (load(
}

// CHECK-LABEL: function merges
void merges(int n, const Shape *shape) {
  int threads = 256;
  if (n < 100)
    threads = 64;
  SHOW(threads); // CHECK-NEXT: grid (n < 100 ? 64 : 256,
  SHOW(shape->rows - shape->rows + 1); // CHECK-NEXT: grid (1,
  if (n == 7)
    return;
  SHOW(n); // CHECK-NEXT: grid (n, 1, 1) {{.*}} if n != 7
}
