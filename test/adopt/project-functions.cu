// RUN: %verify --config=%S/Inputs/functions.yaml %s
#include "common.h"

void *poolGet(size_t bytes);
void poolPut(void *memory);
namespace host {
cudaError_t pin(float **memory, size_t count);
void unpin(float *memory);
} // namespace host
void drain();
void drainStream(cudaStream_t stream);
void checkLastError(const char *where);

__global__ void fill(float *out) { out[threadIdx.x] = 1; }

void leaks() {
  float *data = (float *)poolGet(64 * sizeof(float)); // warning: is never freed
  fill<<<1, 64>>>(data);
  checkLastError("fill");
}

void freesTwice() {
  void *data = poolGet(64);
  poolPut(data);
  poolPut(data); // error: twice
}

void readsOnHost() {
  float *data = (float *)poolGet(sizeof(float));
  printf("%f", *data); // error: device memory
  poolPut(data);
}

void copiesTooMuch(const float *from) {
  void *data = poolGet(8 * sizeof(float));
  CHECK(cudaMemcpy(data, from, 16 * sizeof(float), cudaMemcpyHostToDevice)); // error: past the end
  poolPut(data);
}

float waitsForAnotherStream(cudaStream_t other) {
  float *data;
  cudaStream_t own;
  CHECK(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
  CHECK(host::pin(&data, 64));
  fill<<<1, 64, 0, own>>>(data);
  checkLastError("fill");
  drainStream(0);
  float first = data[0]; // error: may still be writing
  host::unpin(data);
  CHECK(cudaStreamDestroy(own));
  return first;
}

void balanced() { // quiet
  float *data = (float *)poolGet(64 * sizeof(float));
  fill<<<1, 64>>>(data);
  checkLastError("fill");
  poolPut(data);
}

void *handsOn() { return poolGet(64); } // quiet

float waitsForDevice() { // quiet
  float *data;
  CHECK(host::pin(&data, 64));
  fill<<<1, 64>>>(data);
  checkLastError("fill");
  drain();
  float first = data[0];
  host::unpin(data);
  return first;
}

float waitsForItsStream(cudaStream_t stream) { // quiet
  float *data;
  CHECK(host::pin(&data, 64));
  fill<<<1, 64, 0, stream>>>(data);
  checkLastError("fill");
  drainStream(stream);
  float first = data[0];
  host::unpin(data);
  return first;
}

void countsElements(const float *from) { // quiet
  float *data;
  CHECK(host::pin(&data, 16));
  CHECK(cudaMemcpy(data, from, 16 * sizeof(float), cudaMemcpyDefault));
  host::unpin(data);
}
