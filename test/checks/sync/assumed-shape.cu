// A fault that needs a made-up block or grid is advice. One that does not keeps its severity.
// RUN: %verify --checks=cuda-global-race,cuda-shared-race,cuda-divergent-barrier,cuda-out-of-bounds %s
#include "common.h"

#define T threadIdx.x

__global__ void oneRowOfBlocks(float *totals) {
  if (blockIdx.y < 4)
    totals[INDEX(x)] += 1; // advice: while one of another block
}
void anyGrid(float *totals, dim3 grid) {
  oneRowOfBlocks<<<grid, 64>>>(totals); // note: assuming that this launch has
}

__global__ void narrowBlock() {
  if (T < 16)
    __syncthreads(); // advice: only part of the block
}
__global__ void mirrors(float *out) {
  __shared__ float a[1024];
  a[T] = out[T];
  out[T] = a[blockDim.x - 1 - T]; // advice: while another writes it
}
__global__ void inAnyBlock(float *out) {
  __shared__ float a[1024];
  a[T] = out[T];
  out[T] = a[T ^ 1]; // warning: while another writes it
  if (T == 0)
    __syncthreads(); // warning: only part of the block
}
__global__ void sumsInAnyBlock(float *sum, int n) {
  if (INDEX(x) < n)
    *sum += 1; // warning: while another reads it
}
__global__ void bytesForElements() {
  extern __shared__ float given[];
  given[T] = 0; // warning: is written past the end
}
void anyBlock(float *out, int n, int threads) {
  narrowBlock<<<1, threads>>>(); // note: assuming that this launch has 1 block of 32
  mirrors<<<1, threads>>>(out);
  inAnyBlock<<<1, threads>>>(out);
  sumsInAnyBlock<<<divUp(n, threads), threads>>>(out, n);
  bytesForElements<<<1, threads, threads>>>();
}

__global__ void computedGrid(float *sum) {
  if (T == 0)
    *sum += blockIdx.x; // warning: while one of another block
}
__global__ void blockOfTheData(float *out, int n) {
  __shared__ float a[1024];
  a[T] = out[T];
  out[T] = a[blockDim.x - 1 - T] / n; // warning: while another writes it
}
void sizedByTheData(float *out, int n) {
  computedGrid<<<divUp(n, 64), 64>>>(out);
  blockOfTheData<<<1, n>>>(out, n);
}

__global__ void unlaunched(float *sum) { // note: no launch is in sight; assuming
  *sum += T; // advice: while another reads it
}

__global__ void ownElements(float *out) {
  __shared__ float a[1024];
  a[T] = out[T];   // quiet: unknown two threads meet
  __syncthreads(); // quiet: holds
  if (blockDim.x > 32)
    __syncthreads(); // quiet: holds
  out[T] = a[T ^ 1]; // quiet: unknown two threads meet
}
void runOwnElements(float *out, dim3 block) { ownElements<<<1, block>>>(out); }
