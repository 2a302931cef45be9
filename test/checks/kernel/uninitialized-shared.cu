// RUN: %verify --checks=cuda-uninitialized-shared %s
#include "common.h"

#define T threadIdx.x
__device__ void fill(float *);

__global__ void partly(float *out) {
  __shared__ float a[64];
  if (T < 32)
    a[T] = out[T];
  __syncthreads();
  out[T] = a[T % 32]; // quiet: holds
  out[T] = a[T];      // error: is read before any thread has written it // note: reads element 32
}

__global__ void accumulates(float *out) {
  __shared__ float sum[64], cleared[64];
  cleared[T] = 0;
  cleared[T] += out[T]; // quiet: holds
  sum[T] += out[T];     // error: is read before
  __syncthreads();
  out[T] = sum[T] + cleared[T];
}

__global__ void raggedReduction(float *out, int n) {
  __shared__ float a[64];
  if (T < n)
    a[T] = out[T];
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    if (T < step)
      a[T] += a[T + step]; // error: is read before
  }
  if (T == 0)
    *out = a[0];
}

__global__ void dropped(float *out, int n) {
  __shared__ float a[64];
  if (T < n)
    a[T] = out[T];
  __syncthreads();
  float value = a[T]; // quiet: dropped-value
  if (T < n)
    out[T] = value;
}

__global__ void filledSomehow(float *out, const int *places, int n) {
  __shared__ float scattered[64], looped[4096], unseen[64];
  scattered[places[T]] = 1;
  for (int i = T; i < n; i += 64)
    looped[i] = 1;
  __syncthreads();
  out[T] = scattered[T];   // quiet: unknown may be written in a way
  out[T] += looped[4000];  // quiet: unknown may be written in a way
  fill(unseen);
  out[T] += unseen[T]; // quiet: unknown may be written in a way
}

void run(float *out, int *places, int n) {
  partly<<<1, 64>>>(out);
  accumulates<<<1, 64>>>(out);
  raggedReduction<<<1, 64>>>(out, 50);
  dropped<<<1, 64>>>(out, 50);
  filledSomehow<<<1, 64>>>(out, places, n);
}

__global__ void secondRowWrites(float *out) {
  __shared__ float partial[32];
  if (threadIdx.y == 1)
    partial[T] = out[T];
  __syncthreads();
  if (threadIdx.y == 0)
    out[T] += partial[T]; // quiet: unknown out of sight
}

struct Card {
  int lanes, generation;
};
int currentDevice();
void shapeChosenByTheCard(float *out, const Card *cards) {
  const Card &card = cards[currentDevice()];
  secondRowWrites<<<1, dim3(card.lanes, card.generation < 7 ? 2 : 1)>>>(out);
  if (card.generation == 0)
    secondRowWrites<<<1, dim3(card.lanes, 1)>>>(out);
}

__global__ void copiedInBackground(const float4 *in, float4 *out) {
  __shared__ float4 stage[64];
  unsigned place = __cvta_generic_to_shared(&stage[threadIdx.x]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(place), "l"(&in[threadIdx.x]));
  asm volatile("cp.async.wait_all;");
  __syncthreads();
  out[threadIdx.x] = stage[63 - threadIdx.x]; // quiet: holds
}
void runCopiedInBackground(float4 *in, float4 *out) { copiedInBackground<<<1, 64>>>(in, out); }

__global__ void lastOfEachGroup(const float *in, float *out, int groupSize, int groups) {
  __shared__ float sums[32];
  if (threadIdx.x % groupSize == groupSize - 1)
    sums[threadIdx.x / groupSize] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < groups)
    out[threadIdx.x] = sums[threadIdx.x]; // quiet: unknown may be written in a way
}
void runLastOfEachGroup(float *in, float *out, int size, int groups) {
  lastOfEachGroup<<<1, 64>>>(in, out, size, groups);
}

template <int cleared> __global__ void twoSums(const float *in, float *out, int rounds) {
  __shared__ float sums[2][32];
  for (int k = 0; k < cleared; ++k)
    sums[k][threadIdx.x] = 0;
  for (int round = 0; round < rounds; ++round)
    if (threadIdx.x + round * 32 < rounds / 1024)
      sums[1][threadIdx.x] += in[round]; // note: this only builds on what was there
  __syncthreads();
  if constexpr (cleared == 1)
    out[threadIdx.x] = sums[1][31 - threadIdx.x]; // error: is read before any thread has written it
  else
    out[threadIdx.x] = sums[1][31 - threadIdx.x]; // quiet
}
void runTwoSums(float *in, float *out, int rounds) {
  twoSums<1><<<1, 32>>>(in, out, rounds);
  twoSums<2><<<1, 32>>>(in, out, rounds);
}

__global__ void queued(const int *in, int *out, int count) {
  __shared__ int queue[64], length;
  const int index = blockIdx.x * 64 + threadIdx.x;
  if (threadIdx.x == 0)
    length = 0;
  __syncthreads();
  if (index < count && in[index] > 0)
    queue[atomicAdd(&length, 1)] = index;
  __syncthreads();
  if (threadIdx.x < length)
    out[index] = queue[threadIdx.x]; // quiet
}
void runQueued(const int *in, int *out) { queued<<<4, 64>>>(in, out, 100); }
