// RUN: %verify --checks=cuda-handle-leak %s
#include "common.h"
#include <cublas_v2.h>
#include <cufft.h>

void events(bool early) {
  cudaEvent_t start, stop, both;
  CHECK(cudaEventCreate(&start)); // warning: the event 'start' is never destroyed
  CHECK(cudaEventCreate(&both));  // quiet: holds
  CHECK(cudaEventCreate(&stop));  // warning: is not destroyed on every path
  CHECK(cudaEventDestroy(both));
  if (early)
    return;
  CHECK(cudaEventDestroy(stop));
}

void libraries() {
  cublasHandle_t blas;
  cufftHandle kept, destroyed;
  (void)cublasCreate(&blas);                      // warning: the cuBLAS handle 'blas'
  (void)cufftPlan1d(&kept, 8, CUFFT_C2C, 1);      // warning: the cuFFT plan 'kept'
  (void)cufftPlan1d(&destroyed, 8, CUFFT_C2C, 1); // quiet: holds
  (void)cufftDestroy(destroyed);
}

void graphs(cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaStreamEndCapture(stream, &graph));      // warning: the graph 'graph'
  CHECK(cudaGraphInstantiate(&runnable, graph, 0)); // quiet: holds
  CHECK(cudaGraphExecDestroy(runnable));
}

void inLoops(int count) {
  cudaStream_t few[4], *many = new cudaStream_t[count];
  for (cudaStream_t &stream : few)
    CHECK(cudaStreamCreate(&stream)); // quiet: holds
  for (int k = 0; k < count; ++k)
    CHECK(cudaStreamCreate(&many[k])); // quiet: unknown lies in a table
  for (cudaStream_t stream : few)
    CHECK(cudaStreamDestroy(stream));
  for (int k = 0; k < count; ++k)
    CHECK(cudaStreamDestroy(many[k]));
}

cudaStream_t handedOn() {
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream)); // quiet: unknown returned
  return stream;
}

class Timer {
  cudaEvent_t start, stop;

public:
  Timer() {
    CHECK(cudaEventCreate(&start)); // quiet: unknown is kept or the program fails
    CHECK(cudaEventCreate(&stop));  // warning: is never destroyed
  }
  ~Timer() { cudaEventDestroy(start); } // note: the destructor does not free it
};
