// RUN: %verify --checks=cuda-execution-space %s
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

int onHost() { return 1; } // note: without '__device__'
struct Table {
  int size() const { return 1; }
};

__global__ void callsHost(int *out) { *out = onHost(); }                  // error: calls 'onHost'
__device__ int helperCallsHost() { return onHost(); }                     // error: calls 'onHost'
__global__ void callsMethod(int *out, Table t) { *out = t.size(); }       // error: calls 'size'
__global__ void callsLibrary(int *out) { *out = rand(); }                 // error: calls 'rand'
__global__ int returnsValue() { return 1; }                               // error: does not return 'void'
__global__ void empty() {}
void forgetsChevrons() { empty(); } // error: without a launch

__host__ __device__ int onBoth() { return 1; }
constexpr int atCompileTime(int x) { return x + 1; }
__global__ void callsBoth(int *out) { *out = onBoth(); }                  // quiet
__global__ void callsConstexpr(int *out) { *out = atCompileTime(*out); }  // quiet
__global__ void callsMath(float *out) { *out = std::sqrt(*out) + fmaxf(1, 2); } // quiet
__global__ void callsRuntime(void **out) { printf("%p", *out = malloc(4)); }    // quiet
__host__ __device__ int usedOnlyOnHost() { return onHost(); }             // quiet
__host__ __device__ int choosesBySide() {
#ifdef __CUDA_ARCH__
  return 0;
#else
  return onHost(); // quiet
#endif
}
void launches() { empty<<<1, 1>>>(); } // quiet
