// RUN: %verify --checks=cuda-warp-mask %s
#include "common.h"
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#define T threadIdx.x

__global__ void masks(int *out) {
  int v = out[T];
  if (T < 16)
    v = __ballot_sync(~0u, v); // error: names a lane that does not arrive
  if (T < 16)
    v = __ballot_sync(0xffff, v); // quiet: holds
  if (T < 32)
    __syncwarp(); // quiet: holds
  __syncwarp(0xffff); // error: a mask that leaves it out
  unsigned some = __ballot_sync(~0u, T < 20);
  if (T < 20)
    v = __shfl_sync(some, v, 0); // quiet: unknown not followed
  if (T % 2)
    v = __any_sync(~0u, v); // quiet: unknown not seen to go on
  else
    v = __any_sync(~0u, !v); // quiet: unknown not seen to go on
  out[T] = v;
}

__global__ void afterReturn(float *out, int n) {
  if (T >= n)
    return;
  out[T] = __all_sync(~0u, out[T] > 0);      // quiet: unknown not seen to go on
  out[T] = __shfl_sync(~0u, out[T], 0);      // quiet: unknown not seen to go on
  float next = __shfl_down_sync(~0u, out[T], 1); // quiet: dropped-value
  out[T] = T + 1 < n ? next : 0;
  out[T] = __shfl_down_sync(~0u, out[T], 1); // error: reads from a lane that takes no part
}

__global__ void halfWarp(float *out) {
  if (T >= 16)
    return;
  float v = out[T];
  for (int d = 8; d > 0; d /= 2)
    v += __shfl_down_sync(0xffff, v, d); // quiet: dropped-value
  if (T == 0)
    *out = v;
}

__global__ void tiles(float *out) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  if (T < 8)
    out[T] = tile.shfl_xor(out[T], 1); // quiet: holds
  if (T < 4)
    out[T] = tile.shfl_xor(out[T], 1); // error: names a lane that does not arrive
  out[T] += 1;
}

__global__ void inStep(float *out) {
  __shared__ volatile float a[64], b[64];
  if (T >= 32)
    return;
  a[T] += a[T + 1]; // error: while another reads it
  float sum = b[T] + b[T + 1];
  __syncwarp();
  b[T] = sum; // quiet
}

void run(int *out, float *real) {
  masks<<<1, 64>>>(out);
  afterReturn<<<1, 64>>>(real, 50);
  halfWarp<<<1, 32>>>(real);
  tiles<<<1, 32>>>(real);
  inStep<<<1, 64>>>(real);
}

__global__ void rowForEachWarp(const int *slots, float *out, int rows) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (long row = id >> 5; row < rows; row += gridDim.x * blockDim.x >> 5) {
    if (slots[row] < 0)
      continue;
    float &own = out[row * 32 + id % 32];
    own = __shfl_sync(0xffffffff, own, 0); // quiet
  }
}
void runRowForEachWarp(int *slots, float *out, int n) { rowForEachWarp<<<64, 256>>>(slots, out, n); }
