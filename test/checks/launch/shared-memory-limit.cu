// RUN: %verify --checks=cuda-shared-memory-limit %s
#include "common.h"

constexpr auto attribute = cudaFuncAttributeMaxDynamicSharedMemorySize;

template <int Id> __global__ void work() {}
__global__ void withStatic(float *out) {
  __shared__ float tile[8192];
  *out = tile[threadIdx.x];
}
__global__ void allStatic(float *out) { // error: declares 65536 bytes
  __shared__ float tile[16384];
  *out = tile[threadIdx.x];
}

int main() {
  work<0><<<1, 32, 49152>>>();                    // quiet: holds
  work<0><<<1, 32, 49153>>>();                    // error: needs 49153 bytes
  work<0><<<1, 32, unknownNumber()>>>();          // quiet: unknown a value that is out of sight
  withStatic<<<1, 32, 16384>>>(nullptr);          // quiet: holds
  withStatic<<<1, 32, 20000>>>(nullptr);          // error: needs 52768 bytes
  CHECK(cudaFuncSetAttribute(work<1>, attribute, 65536)); // note: allows less
  work<1><<<1, 32, 65536>>>();                    // quiet: unknown opt-in
  work<1><<<1, 32, 70000>>>();                    // error: over the limit of 65536
  CHECK(cudaFuncSetAttribute(work<2>, attribute, unknownNumber()));
  work<2><<<1, 32, 200000>>>();                   // quiet: unknown opt-in
  work<2><<<1, 32, 300000>>>();                   // error: over the limit of 232448
}

__global__ void askedFirst() {}
void runIfItFits() {
  int most = 0;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  if (260000 >= (size_t)most)
    return;
  cudaFuncSetAttribute(askedFirst, cudaFuncAttributeMaxDynamicSharedMemorySize, 260000);
  askedFirst<<<1, 256, 260000>>>(); // quiet
}
