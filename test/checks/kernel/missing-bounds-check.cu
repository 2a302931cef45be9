// RUN: %verify --checks=cuda-missing-bounds-check %s
#include "common.h"
#include <cassert>
#include <cmath>
#include <cooperative_groups.h>

__global__ void fixedSize(float *out, int n) {
  int i = INDEX(x);
  out[i] = 0; // error: 'out[i]' is written past the end of its buffer // note: 'i >= n'
}
void launchFixedSize() {
  fixedSize<<<4, 256>>>(onDevice<float>(1000), 1000); // note: thread 232 of block 3 writes element 1000
}

__global__ void chosenSize(float *out) { out[INDEX(x)] = 0; } // warning: end of its buffer
void launchChosenSize(int count) {
  chosenSize<<<divUp(count, 128), 128>>>(onDevice<float>(count)); // note: with count = 129
}

template <int Spelling> __global__ void unseenBuffer(float *out) {
  if (Spelling == 0) out[INDEX(x)] = 0; // warning: end of its data
  if (Spelling == 1) out[INDEX(x)] = 0; // warning: end of its data
  if (Spelling == 2) out[INDEX(x)] = 0; // warning: end of its data
  if (Spelling == 3) out[INDEX(x)] = 0; // warning: end of its data
  if (Spelling == 4) out[INDEX(x)] = 0; // warning: end of its data
}
void launchUnseenBuffer(float *out, int n, int threads) {
  unseenBuffer<0><<<(n + 255) / 256, 256>>>(out);
  unseenBuffer<1><<<(n - 1) / 256 + 1, 256>>>(out);
  unseenBuffer<2><<<n / 256 + (n % 256 != 0), 256>>>(out);
  unseenBuffer<3><<<(int)ceilf(n / 256.0f), 256>>>(out);
  unseenBuffer<4><<<(n + threads - 1) / threads, threads>>>(out);
}

__global__ void oneAxisGuarded(float *out, int width, int height) {
  int x = INDEX(x), y = INDEX(y);
  if (x < width)
    out[y * width + x] = 0; // warning: is written past // note: 'y >= height'
}
void launchOneAxisGuarded(float *out, int width, int height) {
  oneAxisGuarded<<<dim3(divUp(width, 16), divUp(height, 16)), dim3(16, 16)>>>(out, width, height);
}

__device__ float fetch(const float *in, int i) { return in[i]; } // warning: 'in[i]' is read
__global__ void readsBeforeGuard(float *out, const float *in, int n) {
  float value = fetch(in, INDEX(x)); // note: in 'fetch', called here
  if (INDEX(x) < n)
    out[INDEX(x)] = value;
}
void launchReadsBeforeGuard(float *out, float *in, int n) {
  readsBeforeGuard<<<divUp(n, 64), 64>>>(out, in, n);
}

__global__ void oneBlock(float *out) { out[threadIdx.x] = 0; } // error: is written past
void launchOneBlock() { oneBlock<<<1, 128>>>(onDevice<float>(100)); }

__global__ void throughGroups(float *out) {
  out[cooperative_groups::this_grid().thread_rank()] = 0; // error: is written past
}
void launchThroughGroups() { throughGroups<<<2, 64>>>(onDevice<float>(100)); }

__global__ void branchesOnData(float *out, const float *padded) {
  if (padded[INDEX(x)] > 0)
    out[INDEX(x)] = 0; // error: is written past
}
void launchBranchesOnData() { branchesOnData<<<2, 64>>>(onDevice<float>(100), onDevice<float>(128)); }

template <class Body> __global__ void each(Body body) { body(INDEX(x)); }
void launchEach() {
  float *out = onDevice<float>(100);
  each<<<2, 64>>>([=] __device__(int i) { out[i] = 0; }); // error: is written past
}

__global__ void opaqueCount(float *out) { out[INDEX(x)] = 0; } // advice: end of its data
void launchOpaqueCount(float *out) { opaqueCount<<<divUp(unknownNumber(), 64), 64>>>(out); }

__global__ void neverLaunched(float *out) { out[INDEX(x)] = 0; } // advice: no bounds check

__global__ void guarded(float *out, int n) {
  if (INDEX(x) < n)
    out[INDEX(x)] = 0; // quiet: unknown size of its buffer
}
__global__ void returnsEarly(float *out, int n) {
  if (INDEX(x) >= n)
    return;
  out[INDEX(x)] = 0; // quiet: unknown size of its buffer
}
__global__ void strides(float *out, int n) {
  for (int i = INDEX(x); i < n; i += blockDim.x * gridDim.x)
    out[i] = 0; // quiet: unknown size of its buffer
}
__global__ void clamps(float *out, int n) { out[min(INDEX(x), n - 1)] = 0; } // quiet: unknown size of its buffer
__global__ void wraps(float *out, int n) { out[INDEX(x) % n] = 0; }          // quiet: unknown size of its buffer
__global__ void guardsByRemainder(float *out, int n) {
  int left = n - blockIdx.x * blockDim.x;
  if ((int)threadIdx.x < left)
    out[INDEX(x)] = 0; // quiet: unknown size of its buffer
}
__global__ void guardsBitwise(float *out, int n) {
  if ((INDEX(x) < n) & (n > 0))
    out[INDEX(x)] = 0; // quiet: unknown size of its buffer
}
__device__ bool isInside(int);
__global__ void guardsOutOfSight(float *out, int) {
  if (isInside(INDEX(x)))
    out[INDEX(x)] = 0; // quiet: unknown size of its buffer
}
__global__ void guardsByFloat(float *out, int n) {
  if (INDEX(x) * 0.37f < n * 0.37f)
    out[INDEX(x)] = 0; // quiet: unknown size of its buffer
}
__global__ void guardsByLoadedCount(float *out, int) {
  if (INDEX(x) < *(int *)out)
    out[INDEX(x)] = 0; // quiet: unknown size of its buffer
}
void launchGuarded(float *out, int n) {
  for (auto kernel : {guarded, returnsEarly, strides, clamps, wraps, guardsByRemainder,
                      guardsBitwise, guardsOutOfSight, guardsByFloat, guardsByLoadedCount}) {
    kernel<<<divUp(n, 64), 64>>>(out, n);
    kernel<<<2, 64>>>(onDevice<float>(100), 100);
  }
}

__global__ void fitsExactly(float *out) { out[INDEX(x)] = 0; } // quiet: unknown size of its buffer
void launchExactly(float *out, int n) {
  fitsExactly<<<4, 256>>>(onDevice<float>(1024));
  fitsExactly<<<n / 256, 256>>>(onDevice<float>(n));
  fitsExactly<<<n / 256, 256>>>(out);
  fitsExactly<<<divUp(n, 256), 256>>>(onDevice<float>(divUp(n, 256) * 256)); // quiet
}
void launchUnderContract(float *out, int n) {
  assert(n % 256 == 0);
  fitsExactly<<<divUp(n, 256), 256>>>(out); // quiet
}
void launchAfterValidation(int n) {
  if (n & 255)
    return;
  fitsExactly<<<divUp(n, 256), 256>>>(onDevice<float>(n)); // quiet
}

__global__ void rowPerBlock(float *out, int columns) {
  for (int c = threadIdx.x; c < columns; c += blockDim.x)
    out[blockIdx.x * columns + c] = 0; // quiet: holds
}
void launchRowPerBlock(int rows, int columns) {
  rowPerBlock<<<rows, 128>>>(onDevice<float>(rows * columns), columns);
}

__global__ void partialResults(float *partial) { partial[blockIdx.x * 64 + threadIdx.x] = 0; } // quiet: unknown size of its buffer
void launchPartialResults(float *partial, int bytes) {
  partialResults<<<divUp(bytes, 64 * 240), 64>>>(partial);
}

__global__ void threadsAreColumns(float *out, int width) {
  out[blockIdx.x * 8 * width + threadIdx.x] = 0; // quiet: unknown size of its buffer
}
void launchThreadsAreColumns(float *out, int rows, int width) {
  threadsAreColumns<<<divUp(rows, 8), 128>>>(out, width);
}

__global__ void neverLaunchedButGuarded(float *out, int n) {
  __builtin_assume(INDEX(x) < n);
  out[INDEX(x)] = 0; // quiet: unknown size of its buffer
}

__global__ void oneAxisGuarded(float *out, cudaSurfaceObject_t surface, int width, int height) {
  int x = INDEX(x), y = INDEX(y);
  if (x >= width)
    return;
  out[y * width + x] = 0;                                     // advice: but none along y
  surf2Dwrite(0.0f, surface, x * 4, y);                       // advice: but none along y
  surf2Dwrite(0.0f, surface, x * 4, y, cudaBoundaryModeZero); // quiet
  if (y < height)
    out[y * width + x] = 1; // quiet: unknown size of its buffer
}
void runOneAxisGuarded(float *out, cudaSurfaceObject_t surface, dim3 grid, int w, int h) {
  oneAxisGuarded<<<grid, dim3(16, 16)>>>(out, surface, w, h);
}

__global__ void wholeTiles(float *out, const float *in, int depth) {
  __shared__ float tile[64];
  float sum = 0;
  for (int step = 0; step < depth; step += 64) {
    tile[threadIdx.x] = in[INDEX(x) + step]; // quiet: whole-tiles
    __syncthreads();
    sum += tile[63 - threadIdx.x];
    __syncthreads();
  }
  out[INDEX(x)] = sum; // advice: past the end of its data
}
void runWholeTiles(float *out, float *in, int n) { wholeTiles<<<divUp(n, 64), 64>>>(out, in, n); }

__global__ void padsRows(float *out, const float *in, int rows, int padded, int width) {
  const int row = blockIdx.y * 32 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
  out[row * width + column] = row < rows ? in[row * width + column] : 0; // quiet
}
void runPadsRows(float *out, const float *in, int rows, int width) {
  const int padded = (rows + 31) / 32 * 32;
  padsRows<<<dim3(width / 32, padded / 32), dim3(32, 32)>>>(out, in, rows, padded, width);
}

__global__ void fillsPairs(float *pairs) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  pairs[i] = 0;     // warning: written past the end
  pairs[i + 1] = 1; // note: has no guard either
}
void runPairs(float *pairs, int count) { fillsPairs<<<(count + 255) / 256, 256>>>(pairs); }
