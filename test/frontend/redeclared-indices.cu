// Programs declare the built-in indices again, so that editors know them.
// RUN: %verify --checks=cuda-shared-race %s
#ifndef __CUDA_ARCH__
extern const dim3 blockDim;
extern const uint3 threadIdx;
#endif

__global__ void ownSlot(int *out) {
  __shared__ int slots[64];
  slots[threadIdx.x] = out[threadIdx.x]; // quiet
  out[threadIdx.x] = slots[threadIdx.x] + 1;
}
__global__ void neighboursSlot(int *out) {
  __shared__ int slots[64];
  slots[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = slots[63 - threadIdx.x]; // error: one thread reads
}
void run(int *out) {
  ownSlot<<<1, 64>>>(out);
  neighboursSlot<<<1, 64>>>(out);
}
