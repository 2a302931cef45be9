// RUN: %verify --checks=cuda-missing-bounds-check,cuda-grid-too-small %s
// Whether the grid, the index and the count that a kernel is given belong together.
#include "common.h"

__global__ void noBlock(float *out, int n) {
  if (int i = threadIdx.x; i < n)
    out[i] = 0; // note: moves this index on by 0
}
__global__ void byGrid(float *out, int n) {
  if (int i = blockIdx.x * gridDim.x + threadIdx.x; i < n)
    out[i] = 0;
}
__global__ void skips(float *out, int n) {
  if (int i = blockIdx.x * 512 + threadIdx.x; i < n)
    out[i] = 0; // note: moves this index on by 512
}
__global__ void twoEach(float *out, int n) {
  int i = blockIdx.x * 512 + threadIdx.x;
  if (i < n)
    out[i] = 0;
  if (i + 256 < n)
    out[i + 256] = 0;
}
__global__ void rowEach(float *out, int n) {
  if (int i = threadIdx.x; i < n)
    out[blockIdx.x * n + i] = 0;
}
void runStrides(float *out, int n) {
  noBlock<<<divUp(n, 256), 256>>>(out, n); // warning: leaves out 'blockIdx.x'
  noBlock<<<1, 256>>>(out, n);             // quiet
  byGrid<<<divUp(n, 256), 256>>>(out, n);  // warning: scales 'blockIdx.x' wrongly
  byGrid<<<256, 256>>>(out, 60000);        // quiet
  skips<<<2, 256>>>(out, 1000);            // error: scales 'blockIdx.x' wrongly
  twoEach<<<divUp(n, 512), 256>>>(out, n); // quiet
  rowEach<<<divUp(n, 256), 256>>>(out, n); // quiet
}

__global__ void ignores(float *out, int n) { out[INDEX(x)] = 0; } // advice: never compared with 'n'
__global__ void hasNoCount(float *out, int seed) { out[INDEX(x)] = 0; } // quiet
__global__ void usesPitch(float *out, int width) { out[INDEX(y) * width + INDEX(x)] = 0; } // quiet
void runCounts(float *out) {
  ignores<<<4, 256>>>(out, 1024);
  hasNoCount<<<4, 256>>>(out, 42);
  usesPitch<<<dim3(4, 8), dim3(16, 16)>>>(out, 64);
}

__global__ void crossed(float *out, int width, int height) {
  if (INDEX(x) < height && INDEX(y) < height)
    out[INDEX(y) * width + INDEX(x)] = 0; // warning: compared with 'height', not with 'width'
}
__global__ void transposes(float *out, int width, int height) {
  if (INDEX(x) < width && INDEX(y) < height)
    out[INDEX(x) * height + INDEX(y)] = 0; // quiet
}
void runCrossed(float *out, int width, int height) {
  const dim3 grid(divUp(width, 16), divUp(height, 16));
  crossed<<<grid, dim3(16, 16)>>>(out, width, height);
  transposes<<<grid, dim3(16, 16)>>>(out, width, height);
}

struct Lists {
  float *values[40], *padded[40];
  int sizes[40];
};
__global__ void forgetsBraces(Lists lists) {
  float *values = lists.values[blockIdx.x], *padded = lists.padded[blockIdx.x];
  for (int start = 0; start < lists.sizes[blockIdx.x]; start += 64) {
    int i = start + threadIdx.x;
    float sum = padded[i]; // quiet
    sum += values[i];      // advice: though that element gets one later
    if (i < lists.sizes[blockIdx.x])
      values[i] = sum;
  }
}
void runLists(const Lists &lists) { forgetsBraces<<<40, 64>>>(lists); }

// No argument is the count, though one has a value near it.
__global__ void grouped(float *out, int groupSize) {
  int i = INDEX(x);
  out[i] = groupSize; // error: past the end // note: which the kernel must be told
}
void runGrouped() { grouped<<<4, 256>>>(onDevice<float>(1000), 960); }

__global__ void unrelated(float *out) { out[INDEX(x)] = 0; } // warning: past the end
__global__ void related(float *out) { out[INDEX(x)] = 0; }   // quiet
int main(int argc, char **argv) {
  const int blocks = atoi(argv[1]), n = atoi(argv[2]);
  unrelated<<<blocks, 256>>>(onDevice<float>(n));
  if (blocks * 256 == n)
    related<<<blocks, 256>>>(onDevice<float>(n));
}

__global__ void readsBeforeGuard(const int *labels, const float *values, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int label = labels[i]; // advice: though that index gets one later
  if (i < n && label > 0)
    atomicAdd(out, values[i]);
}
__global__ void readsUnderExactGrid(const int *labels, const float *values, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int label = labels[i]; // quiet
  if (i < n && label > 0)
    atomicAdd(out, values[i]);
}
void runGuardedLater(int *labels, float *values, float *out, int n, dim3 grid) {
  readsBeforeGuard<<<grid, 128>>>(labels, values, out, n);
  readsUnderExactGrid<<<8, 128>>>(labels, values, out, n);
}
