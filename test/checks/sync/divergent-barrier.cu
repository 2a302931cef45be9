// RUN: %verify --checks=cuda-divergent-barrier %s
#include "common.h"
#include <cassert>
#include <cooperative_groups.h>

__global__ void branches(int *data) {
  if (threadIdx.x < 32)
    __syncthreads(); // error: only part of the block // note: and thread 32 does not
  if (threadIdx.x < 64)
    __syncthreads(); // quiet: holds
  if (blockIdx.x == 1)
    __syncthreads(); // quiet: holds
  if (data[blockIdx.x] > 0)
    __syncthreads(); // quiet: unknown not followed
  if (data[threadIdx.x] > 0)
    __syncthreads(); // warning: depends on data
  if (__syncthreads_or(data[threadIdx.x]))
    __syncthreads(); // quiet: unknown not followed
  assert(data[threadIdx.x] != 7);
  __syncthreads(); // quiet: unknown not followed
}

__global__ void loops(int n, int whole) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __syncthreads(); // error: only part of the block
  for (int i = threadIdx.x; i < whole; i += blockDim.x)
    __syncthreads(); // quiet: holds
  for (int first = 0; first < n; first += blockDim.x)
    __syncthreads(); // quiet: holds
}

__global__ void returns(int n) {
  if (INDEX(x) >= n)
    return;
  __syncthreads(); // advice: has returned before this barrier
  __syncthreads(); // quiet: same-cause
}

__global__ void guarded(int n) {
  if (INDEX(x) < n)
    __syncthreads(); // warning: only part of the block
}

__global__ void wholeBlocks() {
  auto grid = cooperative_groups::this_grid();
  if (blockIdx.x == 0)
    grid.sync(); // error: only part of the grid
  grid.sync();   // quiet: holds
}

void run(int *data, int n) {
  branches<<<2, 64>>>(data);
  loops<<<1, 64>>>(100, 6400);
  returns<<<divUp(n, 64), 64>>>(n);
  guarded<<<divUp(n, 64), 64>>>(n);
  wholeBlocks<<<2, 64>>>();
}

__global__ void leavesWhenDone(float *out) {
  __shared__ float parts[64];
  parts[threadIdx.x] = out[threadIdx.x];
  if (threadIdx.x >= 32)
    return;
  __syncthreads(); // quiet: finished-thread
  out[threadIdx.x] = parts[threadIdx.x + 32];
}
void runLeavesWhenDone(float *out) { leavesWhenDone<<<1, 64>>>(out); }

__global__ void oneWarpFinishes(float *out, const int *skips) {
  __shared__ float parts[64];
  if (skips[blockIdx.x])
    return;
  parts[threadIdx.x] = out[INDEX(x)];
  if (threadIdx.x >= 32)
    return;
  __syncthreads(); // quiet: finished-thread
  parts[threadIdx.x] += parts[threadIdx.x + 32];
  __syncthreads(); // quiet: same-cause
  out[INDEX(x)] = parts[31 - threadIdx.x];
}
void runOneWarpFinishes(float *out, int *skips) { oneWarpFinishes<<<8, 64>>>(out, skips); }

__global__ void ownRounds(const int *lengths) {
  for (int i = threadIdx.x; i < lengths[blockIdx.x]; i += blockDim.x)
    __syncthreads(); // advice: in the loop's last round
}
__global__ void roundsOfWholeBlocks(const int *lengths) {
  for (int i = threadIdx.x; i < (lengths[blockIdx.x] + 127) / 128 * 128; i += blockDim.x)
    __syncthreads(); // quiet
}
__global__ void commonRounds(const int *lengths) {
  for (int start = 0; start < lengths[blockIdx.x]; start += blockDim.x)
    __syncthreads(); // quiet
}
void runRounds(int *lengths) {
  ownRounds<<<4, 128>>>(lengths);
  roundsOfWholeBlocks<<<4, 128>>>(lengths);
  commonRounds<<<4, 128>>>(lengths);
}

__global__ void trapsOnTimeout(const unsigned *flags, int peers) {
  for (int peer = threadIdx.x; peer < peers && threadIdx.x < 32; peer += 32) {
    const long long start = clock64();
    bool isSet = false;
    do
      isSet = flags[peer] == 1;
    while (!isSet && clock64() - start < 1000000);
    if (!isSet)
      __trap();
  }
  __syncthreads(); // quiet
}
void runTraps(unsigned *flags) { trapsOnTimeout<<<1, 256>>>(flags, 64); }

__global__ void afterBlockReturns(const bool *done) {
  if (done[blockIdx.x])
    return;
  if (threadIdx.x % 8 < 6)
    __syncthreads(); // warning: only part of the block reaches
}
void runAfterBlockReturns(const bool *done) { afterBlockReturns<<<2, 64>>>(done); }
