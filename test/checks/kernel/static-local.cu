// RUN: %verify --checks=cuda-static-local %s
#include "common.h"

__device__ unsigned next() {
  static unsigned state; // warning: all threads of all blocks share one copy
  return state = state * 3 + 1;
}
__global__ void kernel(unsigned *out) {
  static const unsigned table[] = {1, 2}; // quiet: holds
  static __shared__ unsigned tile;        // quiet
  static unsigned calls;                  // quiet: holds
  static unsigned last;                   // advice: share one copy
  tile = atomicAdd(&calls, 1);
  if (threadIdx.x == 0)
    last = tile;
  *out = next() + table[threadIdx.x % 2] + last;
}
int onHost() {
  static int calls; // quiet
  return ++calls + cudaGetLastError();
}
