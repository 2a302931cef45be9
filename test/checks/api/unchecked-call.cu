// RUN: %verify --checks=cuda-unchecked-call %s
#include "common.h"
#include <cassert>
#include <cublas_v2.h>
#include <cuda.h>

void dropped(float *p) {
  cudaMemset(p, 0, 4); // warning: 'cudaMemset' is ignored
}
void driver(CUdeviceptr *p) {
  cuMemAlloc(p, 4); // warning: 'cuMemAlloc' is ignored
}
void library(cublasHandle_t *handle) {
  cublasCreate(handle); // warning: 'cublasCreate' is ignored
}
void overwritten(float *p) {
  cudaError_t status = cudaMemset(p, 0, 4); // warning: stored but never read
  status = cudaDeviceSynchronize();
  must(status);
}
void neverRead() {
  cudaError_t status = cudaDeviceSynchronize(); // warning: stored but never read
}
static cudaError_t wait() { return cudaDeviceSynchronize(); } // note: comes from this call
void droppedByCaller() {
  wait(); // warning: 'cudaDeviceSynchronize' is ignored
}
void caughtLater(float *p) {
  cudaMemset(p, 0, 4);       // advice: is ignored
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaGetLastError()); // note: would show only here
}
void libraryErrorsAreNotRemembered(cublasHandle_t handle) {
  cublasDestroy(handle); // warning: is ignored
  CHECK(cudaGetLastError());
}
void uselessPeek() {
  cudaPeekAtLastError(); // warning: is ignored
}
void afterLongLoop(float *p, int *sum) {
  for (int i = 0; i < 1000000; ++i)
    *sum += i;
  cudaFree(p); // warning: is ignored
}
void inBranchOfConditional(float *p, bool pinned) {
  pinned ? must(cudaFreeHost(p)) : (void)0, cudaSetDevice(0); // warning: is ignored
}
#define RELEASE(p) cudaFree(p)
void inMacro(float *p) {
  RELEASE(p); // warning: is ignored
}

void inCheckMacro(float *p) { CHECK(cudaFree(p)); }                     // quiet: holds
void inCheckFunction(float *p) { must(cudaFree(p)); }                   // quiet: holds
void castToVoid(float *p) { (void)cudaFree(p); }                        // quiet: holds
cudaError_t returned(float *p) { return cudaFree(p); }                  // quiet: holds
bool compared(float *p) { return cudaFree(p) == cudaSuccess; }          // quiet: holds
void storedForCaller(float *p, cudaError_t *out) { *out = cudaFree(p); } // quiet: holds
void report(cudaError_t);
void handedOn(float *p) { report(cudaFree(p)); } // quiet: holds
struct Owner {
  float *p;
  void release() { cudaFree(p); } // quiet: teardown
  ~Owner() { release(); }
};
struct Deleter {
  void operator()(float *p) const { cudaFree(p); } // quiet: teardown
};
void clearsHandledError(float **p) {
  if (cudaMallocHost(p, 4) != cudaSuccess)
    cudaGetLastError(); // quiet: cleared-error
}
static cudaError_t checkedInDebugBuilds(cudaError_t status) { return status; }
void passedToEmptyCheck(float *p) { checkedInDebugBuilds(cudaFree(p)); } // quiet: holds
void readInNextIteration(float **all, int count) {
  cudaError_t status = cudaSuccess;
  for (int i = 0; i < count && status == cudaSuccess; ++i)
    status = cudaFree(all[i]); // quiet: holds
}
void assertedOn(float *p) {
  cudaError_t status = cudaFree(p); // quiet: holds
  assert(status == cudaSuccess);
}
int accumulated(float *a, float *b) {
  int failed = 0;
  failed |= cudaFree(a); // quiet: holds
  failed |= cudaFree(b);
  return failed;
}
void spellsError(CUresult error, const char **text) { cuGetErrorString(error, text); } // quiet
void printed(float *p) { std::puts(cudaGetErrorString(cudaFree(p))); } // quiet: holds

void checkedByNextCall() {
  cudaDeviceSynchronize(); // quiet: checked-next
  CHECK(cudaGetLastError());
}
