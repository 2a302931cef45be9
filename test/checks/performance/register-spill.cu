// REQUIRES: nvcc
// RUN: %verify probe --checks=cuda-register-spill,cuda-invalid-launch %s
#include "common.h"

template <int Size> __device__ void update(float *data) {
  float values[Size];
#pragma unroll
  for (int k = 0; k < Size; ++k)
    values[k] = data[k * 1024 + threadIdx.x];
#pragma unroll 1
  for (int round = 0; round < 100; ++round)
#pragma unroll
    for (int k = 0; k < Size; ++k)
      values[k] = values[k] * values[(k + 1) % Size] + 1;
#pragma unroll
  for (int k = 0; k < Size; ++k)
    data[k * 1024 + threadIdx.x] = values[k];
}

namespace {
template <int Size> __global__ void __launch_bounds__(1024) squeezed(float *data) { // advice: squeezed<100>' spills
  update<Size>(data);
}
} // namespace
static __global__ void roomy(float *data) { update<100>(data); } // quiet

void run(float *data) {
  squeezed<8><<<1, 1024>>>(data); // quiet
  squeezed<100><<<1, 1024>>>(data);
  roomy<<<1, 256>>>(data);  // quiet
  roomy<<<1, 1024>>>(data); // error: registers a thread, a block can have
}
