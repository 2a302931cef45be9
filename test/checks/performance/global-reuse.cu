// RUN: %verify --checks=cuda-global-reuse %s
// RUN: warplint %s -- -I%S/../../Inputs | FileCheck %s
// CHECK-NOT: [cuda-global-reuse]
#include "common.h"

__global__ void product(const float *a, const float *b, const float *bias, float *c) {
  int x = threadIdx.x, y = threadIdx.y;
  float sum = bias[y * 32 + x]; // quiet: unknown does not load
  for (int k = 0; k < 32; ++k) {
    float left = a[y * 32 + k];  // quiet: unknown does not load
    sum += left * b[k * 32 + x]; // advice: a block loads each element of 'b'
  }
  c[y * 32 + x] = sum;
}
void run(float *a, float *b, float *bias, float *c) { product<<<1, dim3(32, 16)>>>(a, b, bias, c); }
