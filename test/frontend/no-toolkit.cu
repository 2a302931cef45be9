// RUN: %verify --no-toolkit %s
// RUN: %verify %s
// The built-in declarations carry what the checks know of the runtime and driver APIs.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
  if ((call) != 0)                                                                                 \
  exit(1)

static_assert(sizeof(float3) == 12 && alignof(float3) == 4);
static_assert(alignof(uchar4) == 4 && alignof(int2) == 8 && alignof(double4) == 16);
static_assert(cudaErrorNotReady == 600 && cudaMemcpyDefault == 4);

__constant__ float weights[4];

__global__ void scale(float *values, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    values[index] = fmaxf(values[index] * weights[0], rsqrtf(2.0f));
}

void sound(const float *host, int count) {
  float *values;
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaMalloc(&values, count * sizeof(float)));
  CHECK(cudaMemcpyToSymbolAsync(weights, host, sizeof weights, 0, cudaMemcpyHostToDevice, stream));
  CHECK(cudaMemsetAsync(values, 0, count * sizeof(float), stream));
  scale<<<(count + 255) / 256, 256, 0, stream>>>(values, count);
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaFree(values));
  CHECK(cudaStreamDestroy(stream));
}

void tooManyThreads(float *values) {
  scale<<<1, dim3(64, 32)>>>(values, 64); // error: thread count is 2048
  CHECK(cudaGetLastError());
}

void leaks() {
  CUdeviceptr buffer;
  CHECK(cuMemAlloc(&buffer, 1024)); // warning: never freed
}

void ignoresStatus(cublasHandle_t handle, float *values, float factor) {
  cublasSscal(handle, 64, &factor, values, 1); // warning: is ignored
}
