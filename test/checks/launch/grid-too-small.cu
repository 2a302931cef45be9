// RUN: %verify --checks=cuda-grid-too-small %s
#include "common.h"

#include <cassert>

__global__ void clear(float *out, int n) {
  if (int i = INDEX(x); i < n)
    out[i] = 0;
}
void roundedDown(float *out, int n) { clear<<<n / 256, 256>>>(out, n); } // warning: too small along x
void fixed(float *out) { clear<<<1000 / 256, 256>>>(out, 1000); } // error: too small // note: 768 of 1000
void roundedUp(float *out, int n) { clear<<<divUp(n, 256), 256>>>(out, n); } // quiet
void exact(float *out) { clear<<<4, 256>>>(out, 1024); }                     // quiet
void unrelated(float *out, int blocks, int n) { clear<<<blocks, 256>>>(out, n); } // quiet
void asserted(float *out, int n) {
  assert(n % 256 == 0);
  clear<<<n / 256, 256>>>(out, n); // quiet
}
void withTail(float *out, int n) {
  clear<<<n / 256, 256>>>(out, n); // quiet
  clear<<<1, 256>>>(out + n / 256 * 256, n % 256);
}

__global__ void strides(float *out, int n) {
  for (int i = INDEX(x); i < n; i += gridDim.x * blockDim.x)
    out[i] = 0;
}
void runStrides(float *out, int n) { strides<<<n / 256, 256>>>(out, n); } // quiet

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
void runWrongGuard(float *out) { wrongGuard<<<4, 256>>>(out, 1024); } // quiet

__global__ void spareThreads(float *out, int n, int share) {
  if (int i = blockIdx.x * share + threadIdx.x; i < n)
    out[i] = 0;
}
void runShares(float *out, int n, int share) { spareThreads<<<n / share, 128>>>(out, n, share); } // quiet
void runDispatchedShares(float *out, int n, int share) {
  if (share == 128)
    spareThreads<<<n / share, 128>>>(out, n, share); // quiet
}
