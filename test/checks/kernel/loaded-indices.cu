// RUN: %verify --checks=cuda-out-of-bounds %s
// An index from data leaves its buffer only for values that the code itself shows.
#include "common.h"
#include <curand_kernel.h>

#define T threadIdx.x

__global__ void mark(int *slots, const int *keys) {
  slots[T] = keys[T] > 9 ? -1 : keys[T]; // note: an earlier kernel can store -1 here
}
__global__ void follow(int *out, const int *slots, const int *isUsed) {
  int slot = slots[T];
  if (slot < 10)
    out[slot] = 1; // warning: is written before the start of its buffer for some data
  if (isUsed[T])
    out[slot] = 2; // quiet
}
__global__ void followCarefully(int *out, const int *slots) {
  if (unsigned(slots[T]) < 10)
    out[slots[T]] = 1; // quiet: holds
}
__global__ void followAfterCopy(int *out, const int *slots) {
  out[slots[T]] = 1; // quiet: unknown loaded data
}
void runMarked(const int *keys, const int *isUsed, const int *host) {
  int *slots = onDevice<int>(32), *out = onDevice<int>(10);
  mark<<<1, 32>>>(slots, keys);
  follow<<<1, 32>>>(out, slots, isUsed);
  followCarefully<<<1, 32>>>(out, slots);
  cudaMemcpy(slots, host, 128, cudaMemcpyHostToDevice);
  followAfterCopy<<<1, 32>>>(out, slots);
}

__global__ void testsTooLate(float *out, const float *weights, const int *parents) {
  int parent = parents[T];
  float weight = weights[parent]; // warning: is read before the start
  if (parent >= 0)
    out[parent] = weight; // quiet // note: expects that the index can be -1
}
__global__ void testsThenShares(float *out, const int *rows) {
  int row = __shfl_sync(~0u, rows[T], 0);
  out[row] = 0; // warning: is written before the start
  if (row != -1)
    out[row] = 1; // quiet
}

__global__ void clamps(const unsigned *keys, const float *levels, const char *text, curandState *dice) {
  __shared__ int bins[16];
  const unsigned key = keys[T];
  const float level = levels[T];
  curandState die = dice[T];
  bins[min(key, 16u)] = 1; // warning: past the end
  bins[min(key, 15u)] = 1; // quiet: holds
  bins[int(fminf(fmaxf(level, 0.f), 1.f) * 16)] = 1; // warning: past the end
  bins[int(__saturatef(level) * 15.5f)] = 1; // quiet: holds
  bins[int(curand_uniform(&die) * 16)] = 1; // warning: past the end
  bins[min(int(curand_uniform(&die) * 16), 15)] = 1; // quiet: holds
  bins[int(level * 16)] = 1; // quiet: unknown loaded data
  bins[key >> 8 & 31] = 1; // warning: lets it pass the end
  bins[key >> 8 & 15] = 1; // quiet: holds
  if (int letter = text[T] - 'a'; letter < 16)
    bins[letter] = 1; // advice: before the start
  if (int bin = key; bin < 16)
    bins[bin] = 1; // quiet: unknown
}

__global__ void tickets(int *out, int *count, int *other, const int *in) {
  __shared__ int next, some, few[32], all[64], chosen[16];
  few[atomicAdd(&next, 1)] = 1; // warning: past the end // note: gets at least 63
  all[atomicAdd(&next, 1) - 64] = 1; // quiet
  if (in[T] > 0)
    chosen[atomicAdd(&some, 1)] = 1; // advice: past the end
  out[atomicAdd(count, 1)] = 1; // warning: past the end
  if (in[T] > 0)
    out[atomicAdd(other, 1)] = 1; // quiet
}

struct Image {
  float *pixels;
  int count;
};
__constant__ Image image;
__constant__ int limit;
__global__ void readsSymbols(float *out) {
  if (T < limit)
    out[T] = 0; // error: past the end
  if (T < image.count)
    image.pixels[T] = 0; // quiet: holds
  if (T < image.count)
    image.pixels[T + 1] = 0; // error: past the end
}

void run(float *out, float *real, int *whole, unsigned *keys, char *text, curandState *dice, int *a, int *b) {
  testsTooLate<<<1, 32>>>(out, real, whole);
  testsThenShares<<<1, 32>>>(out, whole);
  clamps<<<1, 32>>>(keys, real, text, dice);
  tickets<<<4, 64>>>(onDevice<int>(100), a, b, whole);
  const int most = 50;
  Image own{onDevice<float>(20), 20};
  cudaMemcpyToSymbol(limit, &most, sizeof most);
  cudaMemcpyToSymbol(image, &own, sizeof own);
  readsSymbols<<<1, 64>>>(onDevice<float>(40));
}
