// RUN: %verify --checks=cuda-double-free %s
#include "common.h"
#include <memory>
#include <utility>

void plain() {
  float *data = onDevice<float>(1), *other = onDevice<float>(1);
  CHECK(cudaFree(data)); // note: releases it here
  CHECK(cudaFree(data)); // error: is released twice
  CHECK(cudaFree(other));
  other = nullptr;
  CHECK(cudaFree(other)); // quiet
}

cudaError_t cleanUp(cudaStream_t stream) {
  float *data = onDevice<float>(1);
  cudaError_t status = cudaStreamSynchronize(stream);
  if (status != cudaSuccess) {
    cudaFree(data);
    goto done;
  }
done:
  cudaFree(data); // warning: is released twice
  return status;
}

void eitherOr(bool early, bool late) {
  float *data = onDevice<float>(1);
  if (early)
    cudaFree(data);
  if (late)
    cudaFree(data); // quiet: unknown meant for other paths
}

void regrown(int rounds) {
  float *data = onDevice<float>(1);
  for (int k = 0; k < rounds; ++k) {
    CHECK(cudaFree(data)); // quiet: unknown a release of an unknown pointer
    data = onDevice<float>(k);
  }
  CHECK(cudaFree(data)); // quiet: unknown a release of an unknown pointer
}

struct Copied {
  float *data = onDevice<float>(1);
  ~Copied() { cudaFree(data); } // error: is released twice // note: two copies of one object
};
__global__ void byValue(Copied) {}
void copies() {
  Copied original;
  byValue<<<1, 1>>>(original);
}

struct Moved {
  float *data = onDevice<float>(1);
  Moved() = default;
  Moved(Moved &&other) : data(std::exchange(other.data, nullptr)) {}
  ~Moved() { cudaFree(data); } // quiet: unknown comes from out of sight
};
void moves() {
  Moved first;
  Moved second = std::move(first);
}

void handles() {
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamDestroy(stream));
  CHECK(cudaStreamDestroy(stream)); // error: the stream 'stream' is released twice
}

struct Deleter {
  void operator()(float *data) const { cudaFree(data); } // error: is released twice
};
void smart() {
  std::unique_ptr<float, Deleter> owner(onDevice<float>(1)), given(onDevice<float>(1));
  cudaFree(owner.get());
  cudaFree(given.release()); // quiet: holds
}

void keepsTheFirstLevel(int levels) {
  float *first, *next;
  cudaMalloc(&first, 128);
  float *current = first;
  for (int level = 0; level < levels; ++level) {
    cudaMalloc(&next, 128);
    if (level > 0)
      cudaFree(current);
    current = next;
  }
  if (levels > 0)
    cudaFree(current);
  cudaFree(first); // quiet
}
