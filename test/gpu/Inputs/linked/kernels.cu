#include "signal.cuh"

__global__ void clear(float *samples, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    samples[i] = 0;
}

void silence(float *samples, int count) { clear<<<(count + 127) / 128, 128>>>(samples, count); }

__global__ void amplify(float *samples, float gain) {
  samples[blockIdx.x * blockDim.x + threadIdx.x] *= gain;
}
