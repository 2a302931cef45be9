#include <cuda_runtime.h>

float *makeSamples(int count) {
  float *samples = nullptr;
  cudaMalloc(&samples, count * sizeof(float));
  return samples;
}
