// What a library's function gives, or leaves in its arguments, is exact or opaque. A block of no
// threads shows that the value is known to be right.
// RUN: %verify --checks=cuda-invalid-launch,cuda-out-of-bounds %s
#include "Inputs/vendor.h"
#include <algorithm>
#include <cmath>
#include <vector>

__global__ void idle() {}
#define IS(value, expected) idle<<<1, (value) == (expected) ? 0 : 32>>>()
#define IS_NOT(value, wrong) IS(value, wrong)

// clang-format off
void rounding() {
  int minusSeven = -7, minusTwo = -2, seven = 7;
  IS(int(std::ceil(minusSeven / 2.0)), -3);               // error: zero
  IS(int(std::floor(minusSeven / 2.0)), -4);              // error: zero
  IS(int(std::ceil(seven / 2.0)), 4);                     // error: zero
  IS(int(std::floor(seven / 2.0)), 3);                    // error: zero
  IS(int(std::ceil((minusSeven + 1) / 2.0)), -3);         // error: zero
  IS_NOT(int(std::floor(seven / double(minusTwo))), -3);  // quiet
  IS_NOT(int(std::ceil(minusSeven / double(minusTwo))), 3); // quiet
}

void extremes() {
  int minusOne = -1;
  IS(min(minusOne, 5U), 5U);                              // error: zero
  IS(umin(minusOne, 5), 5U);                              // error: zero
  IS(std::abs(minusOne), 1);                              // error: zero
  IS(std::clamp(minusOne, 2, 4), 2);                      // error: zero
}

void powers() {
  int three = 3;
  IS(long(std::pow(three, 20)), 3486784401);              // error: zero
  IS_NOT(long(powf(three, 20)), 3486784401);              // quiet
  IS(int(std::sqrt(three * 3)), 3);                       // error: zero
}

void entered() {
  IS(vendor::blocksFor(100, 32), 4);                      // error: zero
}

void written() {
  int direct = 1, held = 1, seen = 1;
  vendor::measure(direct);
  IS_NOT(direct, 1);                                      // quiet
  vendor::measure(vendor::Counts{&held});
  IS_NOT(held, 1);                                        // quiet
  vendor::look(seen);
  IS(seen, 1);                                            // error: zero
  std::vector<int> values{1, 2};
  std::rotate(values.begin(), values.begin() + 1, values.end());
  IS_NOT(values[0], 1);                                   // quiet
}
// clang-format on

__global__ void products(int wide) {
  __shared__ int values[8];
  values[__umul24(wide, 2)] = 0;  // quiet
  values[__mul24(wide, 4)] = 0;   // error: past the end
  values[__mul24(0xffffff, -3)] = 0; // quiet
}

void launch() { products<<<1, 1>>>((1 << 24) + 3); }
