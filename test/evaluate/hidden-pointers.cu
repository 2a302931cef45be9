// A pointer that is read through an opaque one may be any that its aliases hold.
// RUN: %verify --checks=cuda-memory-leak %s
#include "common.h"
#include <algorithm>
#include <vector>

void freedThroughAlias(int count) {
  std::vector<float *> even(count), odd(count);
  for (int i = 0; i < count; ++i)
    CHECK(cudaMalloc(&even[i], 4)); // quiet
  std::vector<float *> *current = &even;
  for (int i = 0; i < 100; ++i)
    current = current == &even ? &odd : &even;
  for (int i = 0; i < count; ++i)
    CHECK(cudaFree((*current)[i]));
}

void neverFreed(int count) {
  std::vector<float *> buffers(count);
  for (int i = 0; i < count; ++i)
    CHECK(cudaMalloc(&buffers[i], 4)); // warning: never freed
}
