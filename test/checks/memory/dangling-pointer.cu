// RUN: %verify --checks=cuda-dangling-pointer %s
#include "common.h"

__global__ void fill(float *out) { out[threadIdx.x] = 1; } // note: the kernel follows it here
__global__ void optional(float *out) {
  if (out != nullptr)
    *out = 1;
}
void make(float **);

void unset(const float *host) {
  float *forgotten, *made, *given;
  CHECK(cudaMalloc(&made, 128));
  make(&given);
  fill<<<1, 32>>>(made);  // quiet
  fill<<<1, 32>>>(given); // quiet
  CHECK(cudaMemcpy(forgotten, host, 128, cudaMemcpyHostToDevice)); // error: which was never set
}

void noAmpersand() {
  float *data;
  CHECK(cudaMalloc((void **)data, 128)); // error: 'cudaMalloc' is given 'data', which was never set
}

void null() {
  float *data = nullptr;
  optional<<<1, 1>>>(data); // quiet
  fill<<<1, 32>>>(data);    // error: a null pointer as 'out'
}

static void upload(float *data, cudaStream_t stream) {
  const float values[2] = {1, 2};
  CHECK(cudaMemcpyAsync(data, values, 8, cudaMemcpyHostToDevice, stream)); // error: a graph repeats
}

void captured(float *data, cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  const float kept[2] = {1, 2};
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaMemcpyAsync(data, kept, 8, cudaMemcpyHostToDevice, stream)); // quiet
  upload(data, stream);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&runnable, graph, 0));
  CHECK(cudaGraphLaunch(runnable, stream)); // note: the graph is launched here
  CHECK(cudaStreamSynchronize(stream));
}

void staged(float *data, cudaStream_t stream) {
  const float values[2] = {1, 2};
  CHECK(cudaMemcpyAsync(data, values, 8, cudaMemcpyHostToDevice, stream)); // quiet
}

static void show(void *step) { printf("%d", *static_cast<int *>(step)); }

void callbacks(cudaStream_t stream) {
  int waited = 1, left = 2;
  CHECK(cudaLaunchHostFunc(stream, show, &waited)); // quiet
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaLaunchHostFunc(stream, show, &left)); // warning: may still be queued
}

bool isRegistered(void *);
void freesIfRegistered() {
  struct {
    float *scratch;
    int size;
  } model;
  if (isRegistered(model.scratch))
    cudaFree(model.scratch); // advice: a pointer in 'model'
}
