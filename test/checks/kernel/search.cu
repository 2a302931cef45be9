// RUN: %verify --checks=cuda-out-of-bounds,cuda-*-race,cuda-misaligned-access %s
// Faults that need a block, an iteration or an input which the ordinary scenarios leave out.
#include "common.h"

#define T threadIdx.x

__global__ void foldsBlocks(int *sums, int *own) {
  if (T == 0) {
    sums[blockIdx.x % 100] += 1; // error: one of another block
    own[blockIdx.x % 300] += 1;  // quiet
  }
}
__global__ void shortRows(int *tight, int *roomy) {
  tight[(blockIdx.y * 5 + blockIdx.x) * 32 + T] += 1; // error: one of another block
  roomy[(blockIdx.y * 6 + blockIdx.x) * 32 + T] += 1; // quiet
}
__global__ void middleBlock(int *out) {
  if (blockIdx.x == 77)
    out[32] = 0; // error: past the end // note: of block 77
  if (blockIdx.x == 78 || blockIdx.x == 90)
    out[T] += 1; // error: one of another block
}
__global__ void middleIteration(const int *in, int *out, int n) {
  for (int k = 0; k < n; ++k) {
    out[T] += in[k % 500]; // error: past the end
    out[T] += in[k % 400]; // quiet: holds
  }
}
void runFixed(int *a, int *b) {
  foldsBlocks<<<250, 32>>>(a, b);
  shortRows<<<dim3(6, 4), 32>>>(a, b);
  middleBlock<<<200, 32>>>(onDevice<int>(32));
  middleIteration<<<1, 32>>>(onDevice<int>(400), onDevice<int>(32), 1100);
}

__global__ void tail(float *out, float *other, int n) {
  int base = n / 4 * 4;
  if (n % 4 > 0)
    other[base] = 0; // quiet: holds
  if (n % 4 > 1)
    out[base + 2] = 0; // warning: past the end
}
void runTail(int n) {
  if (n > 0)
    tail<<<1, 1>>>(onDevice<float>(n), onDevice<float>(n), n);
}

__global__ void secondTrip(int *out, int rows) {
  __shared__ int early[64], safe[64];
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    early[T] = row; // warning: while another reads it
    __syncthreads();
    safe[T] = early[63 - T]; // quiet
    out[row * 64 + T] = safe[T];
  }
}
void runSecondTrip(int *out, int rows) { secondTrip<<<min(rows, 65535), 64>>>(out, rows); }

__global__ void secondBlock(int *last, int *own, int n) {
  if (T == 0)
    *last = blockIdx.x; // warning: one of another block
  own[INDEX(x)] = n;    // quiet
}
void runSecondBlock(int *last, int *own, int n) {
  secondBlock<<<divUp(n, 1 << 20), 64>>>(last, own, n);
}

__global__ void eitherBlock(int *out) {
  __shared__ int few[64], many[128];
  few[T] = 0;  // warning: past the end
  many[T] = 0; // quiet: holds
}
void runEitherBlock(int *out, int n) { eitherBlock<<<1, n == 77 ? 128 : 64>>>(out); }

__global__ void afterSearch(const int *keys, int key) {
  __shared__ int one, each[64];
  int slot = 0;
  while (true) {
    if (keys[slot] == key)
      break;
    slot = (slot + 7) & 255;
  }
  one = T;     // error: while another writes it
  each[T] = T; // quiet: holds
}
void runAfterSearch(const int *keys, int key) { afterSearch<<<1, 64>>>(keys, key); }

__global__ void inInputLoop(float *out, int n) {
  float window[4], first[4];
  for (int i = T; i < n; i += 32)
    window[4] = 0; // warning: past the end
  for (int i = 0; i < n; ++i)
    first[i] = 0; // quiet: unknown leaves its buffer
  out[T] = window[n & 3] + first[n & 3];
}
void runInInputLoop(float *out, int n) { inInputLoop<<<1, 32>>>(out, n); }

template <int Tag> __global__ void halves(float4 *out, const float *in, int half) {
  float4 low = *(const float4 *)(in + 4 * T);
  if (Tag == 0)
    out[T] = T > 0 ? low : *(const float4 *)(in + half); // warning: not a multiple of 16
  else
    out[T] = T > 0 ? low : *(const float4 *)(in + half); // quiet
}
void runHalves(float4 *out, const float *in, int n) {
  if (n % 4 == 0)
    halves<0><<<1, 32>>>(out, in, n / 2);
  if (n % 8 == 0)
    halves<1><<<1, 32>>>(out, in, n / 2);
}

__global__ void shifts(int *data, int *guarded, int by, int n) {
  data[T] += data[T + by]; // advice: while another reads it
  if (T < n)
    guarded[T] += guarded[T + n]; // quiet
}
