// RUN: %verify --checks=cuda-missing-sync,cuda-unchecked-call %s
// RUN: %verify --checks=cuda-missing-sync,cuda-unchecked-call --no-toolkit %s
#include "Inputs/vendor.h"
#include "common.h"
#include <torch/extension.h>
#include <vector>
#if __has_include(<cuda/stream_ref>)
#include <cuda/stream_ref>
#endif

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

static int *filled(cudaStream_t stream = nullptr) {
  int *values;
  CHECK(cudaMallocManaged(&values, 128));
  fill<<<1, 32, 0, stream>>>(values);
  return values;
}

int entered() {
  int *values = filled();
  vendor::Stream{nullptr}.synchronize();
  return values[0]; // quiet
}

int enteredForAnotherStream() {
  cudaStream_t first, second;
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreate(&second));
  int *values = filled(first);
  vendor::Stream{second}.synchronize();
  return values[0]; // error: may still be writing
}

int enteredAndIdle() {
  int *values = filled();
  vendor::Stream{nullptr}.number();
  return values[0]; // error: may still be writing
}

int inNoNamespace() {
  int *values = filled();
  vendorWait();
  return values[0]; // quiet
}

int tooLargeToEnter(int devices) {
  int *values = filled();
  vendor::waitForAll(devices);
  return values[0]; // quiet
}

int tooLargeAndIdle(int side) {
  int *values = filled();
  vendor::triangle(side);
  return values[0]; // error: may still be writing
}

int holdsStream(vendor::Stream stream) {
  int *values = filled();
  stream.drain();
  return values[0]; // quiet
}

int onlyHandsOutStream(vendor::Stream stream) {
  int *values = filled();
  stream.get();
  return values[0]; // error: may still be writing
}

int hidesStream(vendor::Hidden &stream) {
  int *values = filled();
  stream.finish();
  return values[0]; // quiet
}

int givenEvent(cudaEvent_t event) {
  int *values = filled();
  vendor::waitFor(event);
  return values[0]; // quiet
}

int givenStreamInC(cudaStream_t stream) {
  int *values = filled();
  vendorSync(stream);
  return values[0]; // quiet
}

int givenNumber() {
  int *values = filled();
  vendor::version(1);
  return values[0]; // error: may still be writing
}

int givenNothing() {
  int *values = filled();
  vendor::flush();
  return values[0]; // quiet
}

int keptInContainer(std::vector<cudaStream_t> &streams) {
  int *values = filled();
  streams.pop_back();
  return values[0]; // error: may still be writing
}

int inDestructor() {
  int *values;
  {
    vendor::ScopedWait wait;
    values = filled();
  }
  return values[0]; // quiet
}

int torchStream() {
  const auto stream = at::cuda::getCurrentCUDAStream();
  int *values = filled(stream);
  stream.synchronize();
  return values[0]; // quiet
}

int torchDevice() {
  int *values = filled();
  torch::cuda::synchronize();
  return values[0]; // quiet
}

int torchSize(const torch::Tensor &tensor) {
  int *values = filled();
  tensor.size(0);
  return values[0]; // error: may still be writing
}

#if __has_include(<cuda/stream_ref>)
int streamReference(cudaStream_t stream) {
  int *values = filled(stream);
  cuda::stream_ref(stream).wait();
  return values[0]; // quiet
}
#endif
