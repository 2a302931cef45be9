// Programmatic dependent launch.
// RUN: %verify --checks=cuda-stream-race --arch=sm_90 %s
#include "common.h"

__global__ void produce(int *data) {
  cudaTriggerProgrammaticLaunchCompletion();
  data[threadIdx.x] = 1;
}
__global__ void waits(const int *data, int *out) {
  cudaGridDependencySynchronize();
  out[threadIdx.x] = data[threadIdx.x];
}
__global__ void waitsLate(const int *data, int *out) {
  int value = data[threadIdx.x]; // note: call 'cudaGridDependencySynchronize()'
  asm volatile("griddepcontrol.wait;" ::: "memory");
  out[threadIdx.x] = value;
}
__global__ void waitsInOneBranch(const int *data, int *out) {
  if (threadIdx.x >= 16) {
    asm volatile("barrier.sync 1, 32;" ::: "memory");
    out[threadIdx.x] = data[threadIdx.x];
  } else {
    cudaGridDependencySynchronize();
    asm volatile("barrier.sync 1, 32;" ::: "memory");
  }
}

#define CHAIN(kernel, input, isAllowed)                                                            \
  int *data = onDevice<int>(32), *other = onDevice<int>(32), *out = onDevice<int>(32);             \
  produce<<<1, 32>>>(data);                                                                        \
  cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization};               \
  attribute.val.programmaticStreamSerializationAllowed = isAllowed;                                \
  cudaLaunchConfig_t launch{1, 32, 0, nullptr, &attribute, 1};                                     \
  cudaLaunchKernelEx(&launch, kernel, input, out)
void waiting() { CHAIN(waits, data, 1); }          // quiet
void early() { CHAIN(waitsLate, data, 1); }        // error: may start early, and reads
void notAllowed() { CHAIN(waitsLate, data, 0); }   // quiet
void otherBuffer() { CHAIN(waitsLate, other, 1); } // quiet
void passedOn() { CHAIN(waitsInOneBranch, data, 1); } // quiet
