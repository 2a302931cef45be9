// RUN: %verify --checks=cuda-grid-too-small %s
#include "common.h"

#include <cassert>

__global__ void clear(float *out, int n) {
  if (int i = INDEX(x); i < n)
    out[i] = 0;
}
void roundedDown(float *out, int n) { clear<<<n / 256, 256>>>(out, n); } // warning: too small along x
void fixed(float *out) { clear<<<1000 / 256, 256>>>(out, 1000); } // error: too small // note: 768 of 1000
void roundedUp(float *out, int n) { clear<<<divUp(n, 256), 256>>>(out, n); } // quiet: unknown rounded up
void exact(float *out) { clear<<<4, 256>>>(out, 1024); }                     // quiet: holds
void unrelated(float *out, int blocks, int n) { clear<<<blocks, 256>>>(out, n); } // quiet: unknown neither fixed nor
void asserted(float *out, int n) {
  assert(n % 256 == 0);
  clear<<<n / 256, 256>>>(out, n); // quiet: unknown an input
}
void withTail(float *out, int n) {
  clear<<<n / 256, 256>>>(out, n); // quiet: tail-launch
  clear<<<1, 256>>>(out + n / 256 * 256, n % 256);
}
void smallJobIsNoTail(float *out, int n) {
  if (n < 256)
    clear<<<1, 256>>>(out, n);
  else
    clear<<<n / 256, 256>>>(out, n); // warning: too small along x
}

__global__ void strides(float *out, int n) {
  for (int i = INDEX(x); i < n; i += gridDim.x * blockDim.x)
    out[i] = 0;
}
void runStrides(float *out, int n) { strides<<<n / 256, 256>>>(out, n); } // quiet: unknown loops

__global__ void image(float *out, int width, int height) {
  int x = INDEX(x), y = INDEX(y);
  if (x < width && y < height)
    out[y * width + x] = 0;
}
void runImage(float *out, int w, int h) {
  image<<<dim3(divUp(w, 16), h / 16), dim3(16, 16)>>>(out, w, h); // warning: too small along y
}

__global__ void wrongGuard(float *out, int n) {
  if (int i = INDEX(x); i <= n)
    out[i] = 0;
}
void runWrongGuard(float *out) { wrongGuard<<<4, 256>>>(out, 1024); } // quiet: inclusive-guard

__global__ void spareThreads(float *out, int n, int share) {
  if (int i = blockIdx.x * share + threadIdx.x; i < n)
    out[i] = 0;
}
void runShares(float *out, int n, int share) { spareThreads<<<n / share, 128>>>(out, n, share); } // quiet: unknown an input
void runDispatchedShares(float *out, int n, int share) {
  if (share == 128)
    spareThreads<<<n / share, 128>>>(out, n, share); // quiet: unknown an input
}

__global__ void often(float *out, int n) {
  if (int i = INDEX(x); i < n)
    out[i] = 0;
}
static void runWhole(float *out, int n) {
  if (n % 256 == 0)
    often<<<n / 256, 256>>>(out, n); // quiet: unknown only 8 launches
}
void manyOpenSizes(float *out, const int *sizes) {
  for (int k = 0; k < 12; ++k)
    runWhole(out, sizes[k]);
  often<<<3, 256>>>(out, 1000); // error: too small
}

__global__ void rowsByWidth(float *out, int width) {
  if (int x = INDEX(x), y = INDEX(y); x < width && y < width)
    out[y * width + x] = 0;
}
void runRowsByWidth() {
  float *image, *square;
  cudaMalloc(&image, 64 * 45 * sizeof(float));
  cudaMalloc(&square, 64 * 64 * sizeof(float));
  rowsByWidth<<<dim3(2, 6), dim3(32, 8)>>>(image, 64);  // quiet: other-check
  rowsByWidth<<<dim3(2, 6), dim3(32, 8)>>>(square, 64); // error: too small along y
}
