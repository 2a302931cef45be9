// RUN: %verify --checks=cuda-host-pointer-on-device %s
#include "common.h"
#include <vector>

struct Matrix {
  int rows;
  float *cells;
};
__global__ void direct(float *data, float *unused) { *data = unused != nullptr; }
__global__ void member(Matrix matrix) { *matrix.cells = 0; }
__global__ void nested(Matrix *matrix) { *matrix->cells = 0; }

template <class T> struct Pinned {
  using value_type = T;
  T *allocate(size_t);
  void deallocate(T *, size_t);
};

void arguments() {
  std::vector<float> host(8), registered(8);
  std::vector<float, Pinned<float>> own(8);
  float *pinned, *device = onDevice<float>(8);
  CHECK(cudaMallocHost(&pinned, 32));
  CHECK(cudaHostRegister(registered.data(), 32, 0));
  direct<<<1, 1>>>(host.data(), device); // error: follows 'data'
  member<<<1, 1>>>({1, host.data()});    // error: follows 'matrix.cells'
  direct<<<1, 1>>>(device, host.data());       // quiet: holds
  direct<<<1, 1>>>(pinned, device);            // quiet: holds
  direct<<<1, 1>>>(registered.data(), device); // quiet: unknown registered
  direct<<<1, 1>>>(own.data(), device);        // quiet: unknown comes from out of sight
}

void shallowCopy() {
  Matrix host{1, new float[8]}, *copy = onDevice<Matrix>(1);
  CHECK(cudaMemcpy(copy, &host, sizeof host, cudaMemcpyHostToDevice));
  nested<<<1, 1>>>(copy); // error: a pointer stored in 'matrix'
  float *cells = onDevice<float>(8);
  CHECK(cudaMemcpy(&copy->cells, &cells, sizeof cells, cudaMemcpyHostToDevice));
  nested<<<1, 1>>>(copy); // quiet: unknown a pointer that it loads
}

void asked() {
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  if (device.pageableMemoryAccess)
    direct<<<1, 1>>>(new float, nullptr); // quiet: pageable-access
}
