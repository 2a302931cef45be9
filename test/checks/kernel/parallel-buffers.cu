// RUN: %verify --checks=cuda-out-of-bounds %s
#include "common.h"

#define GATHER(name)                                                                               \
  __global__ void name(const int *counts, const float *x, const float *y, float *z, int n)

GATHER(oneIsShort) {
  const int atom = INDEX(x);
  for (int k = 0; atom < n && k < counts[atom]; ++k) {
    const int at = k * n + atom;
    const float sum = x[at] + y[at]; // note: 'x[at]' has the same index, and 12800 elements
    z[at] = sum;                     // advice: indexed like buffers that are longer
  }
}
void runOneIsShort(const int *counts, int n) {
  oneIsShort<<<divUp(n, 256), 256>>>(counts, onDevice<float>(50 * n), onDevice<float>(50 * n),
                                     onDevice<float>(n), n);
}

__global__ void otherCount(const double *mass, const int *kind, float *energy, int count) {
  if (const int i = INDEX(x); i < count)
    energy[i] = mass[i] * kind[i]; // advice: 'energy[i]' is indexed like
}
void runOtherCount(int atoms, int count) {
  otherCount<<<divUp(count, 256), 256>>>(onDevice<double>(atoms), onDevice<int>(atoms),
                                         onDevice<float>(atoms / 4), count);
}

GATHER(padded) {
  const int at = counts[INDEX(x)];
  z[at] = x[at] + y[at]; // quiet
}
void runPadded(const int *counts, int n) {
  padded<<<n, 256>>>(counts, onDevice<float>(n + 32), onDevice<float>(n + 32), onDevice<float>(n),
                     n);
}
void runWithUnrelatedSizes(const int *counts, int n, int room) {
  padded<<<n, 256>>>(counts, onDevice<float>(4 * room), onDevice<float>(4 * room),
                     onDevice<float>(n), n);
}
void runWithOneLonger(const int *counts, int n) {
  padded<<<n, 256>>>(counts, onDevice<float>(4 * n), onDevice<float>(n), onDevice<float>(n), n);
}

GATHER(components) {
  const int at = counts[INDEX(x)];
  z[at] = x[at] * y[at] + x[at + n] * y[at + n]; // quiet
}
void runComponents(const int *counts, int n) {
  components<<<n, 256>>>(counts, onDevice<float>(2 * n), onDevice<float>(2 * n), onDevice<float>(n),
                         n);
}

GATHER(guardedApart) {
  const int at = counts[INDEX(x)];
  const float sum = x[at] + y[at];
  if (at < n)
    z[at] = sum; // quiet
}
void runGuardedApart(const int *counts, int n) {
  guardedApart<<<n, 256>>>(counts, onDevice<float>(2 * n), onDevice<float>(2 * n),
                           onDevice<float>(n), n);
}

GATHER(bounded) {
  if (const int i = INDEX(x); i < n)
    z[i] = x[i] + y[i]; // quiet
}
void runBounded(int n) {
  bounded<<<divUp(n, 256), 256>>>(nullptr, onDevice<float>(2 * n), onDevice<float>(2 * n),
                                  onDevice<float>(n), n);
}
