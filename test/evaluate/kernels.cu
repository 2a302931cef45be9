// RUN: warplint --dump-trace %s -- -I%S/../Inputs 2>%t | FileCheck %s
// RUN: FileCheck --check-prefix=ALL %s < %t
#include "common.h"

// CHECK-LABEL: kernel strides block (128, 1, 1)
// CHECK-NEXT: repeat 1 events over k
// CHECK-NEXT: write 4 bytes of device out{{.*}} at (blockIdx.x * 128 + threadIdx.x + k{{[0-9]+}} * {{.*}} < n
// CHECK-NOT: kernel strides
__global__ void strides(float *out, int n) {
  for (int i = INDEX(x); i < n; i += blockDim.x * gridDim.x)
    out[i] = 0;
}

// All `extern __shared__` arrays are one.
// CHECK-LABEL: kernel halves
// CHECK-NEXT: repeat 2 events
// CHECK-NEXT: write 4 bytes of shared [[ARRAY:[a-z]+#[0-9]+]] at (n >> k{{[0-9]+}}) * 4
// CHECK-NEXT: block barrier
// CHECK-NEXT: write 1 bytes of shared [[ARRAY]] at 3
// CHECK-NEXT: assembly bar.sync
// CHECK-NEXT: arrive at barrier 1 with 64
// CHECK-NEXT: wait at barrier 1
// CHECK-NEXT: warp operation __shfl_sync with mask 255
// CHECK-NEXT: group barrier
// CHECK-NEXT: atomic 4 bytes of shared
__global__ void halves(int n) {
  extern __shared__ int words[];
  extern __shared__ char bytes[];
  for (int reach = n; reach > 0; reach /= 2) {
    words[reach] = 0;
    __syncthreads();
  }
  bytes[3] = 0;
  asm volatile("bar.sync 1, 64;" ::: "memory");
  atomicAdd(words, __shfl_sync(0xff, n, 0));
}

// ALL: 3 of 3 kernels analysed
template <int N> __global__ void many() {}
template <int N> void launchMany() {
  many<N><<<1, 32>>>();
  if constexpr (N > 1)
    launchMany<N - 1>();
}

void launch(float *a, float *b, int n) {
  strides<<<4, 128>>>(a, n);
  strides<<<9, 128>>>(b, n + 1);
  halves<<<1, 64>>>(n);
  launchMany<20>();
}
