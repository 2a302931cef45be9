// RUN: %verify --checks=cuda-bank-conflict %s
#include <cuda_fp16.h>

#define KERNEL(name, block)                                                                        \
  __global__ void name(float *, int);                                                              \
  void launch_##name(float *out, int n) { name<<<8, block>>>(out, n); }                            \
  __global__ void name(float *out, int n)
#define X threadIdx.x
#define Y threadIdx.y

KERNEL(column, dim3(32, 32)) {
  __shared__ float tile[32][32]; // note: with rows of 33 elements, not 32
  tile[Y][X] = out[X];
  __syncthreads();
  out[X] = tile[X][Y]; // advice: takes 32 wavefronts a warp where 1 // note: lanes 0 and 1
}
KERNEL(paddedByOneIsNotEnough, dim3(16, 16)) {
  __shared__ float tile[16][17]; // note: with rows of 18 elements
  out[X] = tile[X][Y];           // advice: takes 2 wavefronts
}
KERNEL(noPaddingServesBoth, dim3(16, 16)) {
  __shared__ float tile[16][16]; // note: kept at 'i ^ ((i >> 4) & 15)'
  tile[Y][X] = out[X];
  __syncthreads();
  out[X] = tile[X][Y]; // advice: takes 8 wavefronts
}
KERNEL(interleavedReduction, 256) {
  __shared__ float s[256];
  for (int step = 1; step < blockDim.x; step *= 2) {
    int i = 2 * step * X;
    if (i < blockDim.x)
      s[i] += s[i + step]; // advice: takes 8 wavefronts // note: costs the same
    __syncthreads();
  }
}
KERNEL(dynamicWithUnknownBase, 64) {
  extern __shared__ float carved[];
  out[X] = carved[n + X * 4]; // advice: takes 4 wavefronts
}
KERNEL(doubles, 32) {
  __shared__ double s[64];
  s[X * 2] = n; // advice: takes 4 wavefronts a warp where 2
}
KERNEL(halves, 32) {
  __shared__ half s[32][64];
  out[X] = __half2float(s[X][0]); // advice: takes 32 wavefronts
}
KERNEL(inLongLoop, 32) {
  __shared__ float s[32][64];
  for (int k = 0; k < n; ++k)
    out[k] = s[X][k]; // advice: takes 32 wavefronts
}
__global__ void __launch_bounds__(64) neverLaunched(float *out) {
  __shared__ float s[128];
  out[X] = s[X * 2]; // advice: takes 2 wavefronts
}

KERNEL(padded, dim3(32, 32)) {
  __shared__ float tile[32][33];
  out[X] = tile[X][Y]; // quiet: holds
}
KERNEL(swizzled, dim3(32, 32)) {
  __shared__ float tile[32][32];
  out[X] = tile[X][X ^ Y]; // quiet: holds
}
KERNEL(broadcast, 256) {
  __shared__ float s[256];
  out[X] = s[X / 32 * 32] + s[X / 2]; // quiet: holds
}
KERNEL(mergedNeighbours, 128) {
  __shared__ float s[256];
  out[X] = s[2 * X] + s[2 * X + 1]; // quiet: holds
}
struct Quad {
  float a, b, c, d;
};
KERNEL(mergedFields, 128) {
  __shared__ Quad s[128];
  Quad q = s[X]; // quiet: holds
  out[X] = q.a + q.b + q.c + q.d;
}
KERNEL(oneLane, 32) {
  __shared__ float s[1024];
  if (X == 0)
    out[0] = s[X * 32]; // quiet: holds
  if (X == n)
    out[1] = s[X * 32]; // quiet: unknown lanes' addresses
}
KERNEL(unknownStride, 32) {
  extern __shared__ float carved[];
  out[X] = carved[X * n]; // quiet: unknown lanes' addresses
}
KERNEL(gather, 32) {
  __shared__ float s[1024];
  out[X] = s[(int)out[X] * 32]; // quiet: unknown lanes' addresses
}
__global__ void unknownRows(float *out) {
  __shared__ float tile[32][32];
  out[X] = tile[X][Y]; // quiet: unknown which threads share a warp
}

KERNEL(incurable, 32) {
  __shared__ float table[32768 / 4]; // note: no padding or swizzle is known
  table[X * X * 8] = out[X];         // advice: wavefronts
  __syncthreads();
  out[X] = table[X];                 // quiet
}
