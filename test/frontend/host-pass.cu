// Code that only nvcc's host pass sees.
// RUN: %verify --checks=cuda-invalid-launch,cuda-execution-space,cuda-shared-race %s -- -arch=sm_90a
// RUN: %verify --checks=cuda-invalid-launch,cuda-execution-space,cuda-shared-race --no-toolkit --no-cache %s -- -arch=sm_90a
// RUN: %if nvcc %{ nvcc -gencode arch=compute_90a,code=sm_90a --extended-lambda -w -c -o %t.o %s %}
#include "Inputs/host-pass.cuh"

__global__ void k() {}
int onHost();

#ifndef __CUDA_ARCH__
#define TOO_MANY 2001
void plain() { k<<<1, TOO_MANY>>>(); } // error: is 2001
#endif

namespace inner {
#if !defined(__CUDA_ARCH__) && defined(__cplusplus)
void withMore() { k<<<1, fromHeader()>>>(); } // error: is 2002
#endif
#if !defined(__CUDA_ARCH__) && defined(NOT_DEFINED)
void neverBuilt() { k<<<1, 2000>>>(); } // quiet
#endif
} // namespace inner

#ifdef __CUDA_ARCH__
__device__ int lane() { return threadIdx.x % 32; }
#else
void besideDeviceCode() { k<<<1, 2003>>>(); } // error: is 2003
#endif

void inBody() {
#if defined(__CUDA_ARCH__) || defined(__CUDA_ARCH_SPECIFIC__) || defined(__CUDA_ARCH_FEAT_SM90_ALL)
  k<<<1, 2000>>>(); // quiet
#else
  k<<<1, 2004>>>(); // error: is 2004
#endif
}

struct __align__(16) Runner {
  int first, second;
  Runner() : first{1}, second{2} {
#if __CUDA_ARCH__ < 700
    k<<<1, 2005>>>(); // error: is 2005
#endif
  }
  __device__ Runner(int) : first{1}, second{2} {
#ifndef __CUDA_ARCH__
    onHost(); // quiet
#endif
  }
  __device__ void definedLater();
#ifndef __CUDA_ARCH__
  static void member() { k<<<1, 2006>>>(); } // error: is 2006
#endif
};
void Runner::definedLater() {
#ifndef __CUDA_ARCH__
  onHost(); // quiet
#endif
}

template <class Work> __global__ void apply(Work work) { work(); }
void withLambda() {
  apply<<<1, 1>>>([] __device__() {
#ifndef __CUDA_ARCH__
    onHost(); // quiet
#endif
  });
#ifndef __CUDA_ARCH__
  k<<<1, 2007>>>(); // error: is 2007
#endif
}

// Twins for the two passes, and stand-ins for the host's, leave device code alone.
#ifdef __CUDA_ARCH__
constexpr int pass = 1;
#define VERSION __CUDA_ARCH__
#else
constexpr int pass = 0;
#define VERSION 0
#endif
#ifdef __CUDA_ARCH__
__constant__ int table[2];
#endif
#ifndef __CUDA_ARCH__
int table[2];
#endif
#ifndef __CUDA_ARCH__
#define __syncthreads()
void stub();
#endif
#ifndef __CUDA_ARCH__
#define HOST_PASS
void other();
#endif
int version() { return VERSION; }

__global__ void __launch_bounds__(64) reverse(int *data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x] + table[pass];
  __syncthreads();
  data[threadIdx.x] = tile[63 - threadIdx.x]; // quiet
#ifdef HOST_PASS
  onHost(); // quiet
#endif
#ifndef __CUDA_ARCH_FEAT_SM90_ALL
  onHost(); // quiet
#endif
}
