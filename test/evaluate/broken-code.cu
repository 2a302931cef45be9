// Code that did not parse may have done anything, so nothing is claimed to be missing after it.
// RUN: %verify %s
// status: partial
#include "absent.h"
#include "common.h"

__global__ void work(int *p) { *p = 1; }

void undeclaredMacro() {
  int *p;
  ABSENT_CHECK(cudaMalloc(&p, 4));
  work<<<1, 32>>>(p); // advice: launch of 'work'
  ABSENT_FREE(p);
}
int droppedStatement() {
  int *p;
  CHECK(cudaMallocManaged(&p, 4));
  work<<<1, 32>>>(p);
  CHECK(cudaGetLastError());
  absent::Owner<int> owner(p);
  return *p;
}
struct HalfKnown {
  absent::Type first;
  int *a, *b;
  void allocate() {
    CHECK(cudaMalloc(&a, 4));
    CHECK(cudaMalloc(&b, 4));
  }
};
void stillChecked(int *p) {
  cudaFree(p); // warning: is ignored
}

__global__ void __launch_bounds__(undeclared) brokenBounds() {}

void filledByDroppedInitialiser(float *out) {
  auto host = undeclared();
  float *in;
  CHECK(cudaMalloc(&in, 16));
  auto status = cudaMemcpy(in, host.data(), 16, cudaMemcpyHostToDevice);
  CHECK(cudaMemcpy(out, in, 16, cudaMemcpyDeviceToHost)); // quiet
  CHECK(cudaFree(in));
}

LIBRARY_DEVICE void twice(float in, float &out) { out = 2 * in; }
__global__ void callsMarkedByMacro(float *p) { twice(p[0], p[1]); } // quiet
