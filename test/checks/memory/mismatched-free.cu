// RUN: %verify --checks=cuda-mismatched-free %s
#include "common.h"
#include <vector>

void wrongCalls() {
  float *pinned, *device = onDevice<float>(8), *managed, *host = new float[8];
  CHECK(cudaMallocHost(&pinned, 32));
  CHECK(cudaMallocManaged(&managed, 32));
  cudaFree(pinned);            // error: cannot release the pinned memory of 'pinned'
  cudaFreeHost(device);        // error: cannot release the device memory
  delete[] managed;            // error: 'delete[]' cannot release the managed memory
  cudaFree(host);              // error: cannot release the pageable memory
  cudaFree(onDevice<int>(8) + 1); // error: a pointer 4 bytes into
}

void rightCalls(float *unseen, bool onGpu) {
  float *pooled, *managed;
  CHECK(cudaMallocAsync(&pooled, 32, 0));
  CHECK(cudaMallocManaged(&managed, 32));
  cudaFree(pooled);                   // quiet: holds
  cudaFreeAsync(onDevice<int>(8), 0); // quiet: holds
  cudaFree(managed);                  // quiet: holds
  cudaFreeHost(unseen);               // quiet: unknown comes from out of sight
  float *either = onGpu ? onDevice<float>(8) : (float *)malloc(32);
  if (onGpu)
    cudaFree(either); // quiet: holds
  else
    free(either); // quiet
}

void registeredForAWhile() {
  float *registered = (float *)malloc(32);
  CHECK(cudaHostRegister(registered, 32, 0));
  CHECK(cudaHostUnregister(registered));
  free(registered); // quiet: unknown registered
}
