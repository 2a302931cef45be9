// RUN: %verify --checks=cuda-shared-race,cuda-out-of-bounds %s
#include "Inputs/vendor.h"
#if __has_include(<cuda/barrier>)
#include <cuda/barrier>
#endif

template <class Between> __device__ int *stored(Between between) {
  __shared__ int values[64];
  values[threadIdx.x] = threadIdx.x;
  between();
  return &values[63 - threadIdx.x];
}

__global__ void kernel(int *out, int count) {
  out[0 + threadIdx.x] = *stored([] { vendor::namedBarrier(1, 64); });          // quiet
  out[64 + threadIdx.x] = *stored([] { vendor::blockBarrier(); });              // quiet
  out[128 + threadIdx.x] = *stored([&] { vendor::rounds(count); });             // quiet
  out[192 + threadIdx.x] = *stored([&] { vendor::spin(count); });               // error: reads
  __shared__ int scratch[2];
  out[256 + threadIdx.x] = *stored([&] { vendor::blockSum(1, scratch); });      // quiet
  out[320 + threadIdx.x] = *stored([] { asm volatile("{ .reg .u32 t;\n mov.u32 t, 0;\n bar.sync 0; }"); }); // quiet
  out[384 + threadIdx.x] = *stored([] { asm volatile("bar.warp.sync -1;"); });  // error: reads
#if __has_include(<cuda/barrier>)
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  out[448 + threadIdx.x] = *stored([&] { barrier.arrive_and_wait(); });         // quiet
#endif
  vendor::overrun(); // quiet
}

void launch(int *out, int count) { kernel<<<1, 64>>>(out, count); }
