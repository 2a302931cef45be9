// RUN: %verify --checks=cuda-misaligned-access %s
#include "common.h"
#include <cstdint>

struct __attribute__((packed)) Record {
  char tag;
  int value;
};

__global__ void wide(const float *in, float4 *out, Record *records) {
  auto *shifted = reinterpret_cast<const float4 *>(in + 1); // note: this cast promises
  out[0] = shifted[threadIdx.x];                            // error: not a multiple of 16
  out[1] = reinterpret_cast<const float4 *>(in + 4)[threadIdx.x]; // quiet: unknown where its buffer starts
  out[2] = *reinterpret_cast<const float4 *>(in + threadIdx.x);   // error: not a multiple of 16
  if (reinterpret_cast<uintptr_t>(in + 2) % 16 == 0)
    out[3] = *reinterpret_cast<const float4 *>(in + 2); // quiet: unknown not followed
  records[threadIdx.x].value = 1;                       // quiet
}

__global__ void unseenBase(const float *in, float4 *out, int pitch) {
  out[0] = *reinterpret_cast<const float4 *>(in + 1);                   // quiet: unknown where its buffer starts
  out[1] = *reinterpret_cast<const float4 *>(in + threadIdx.x * pitch); // quiet: unknown where its buffer starts
}

__global__ void carved(int count) {
  extern __shared__ int keys[];
  reinterpret_cast<double *>(keys + count)[threadIdx.x] = 0;     // error: not a multiple of 8
  reinterpret_cast<double *>(keys + count + 1)[threadIdx.x] = 0; // quiet: holds
}

void run(float *in, float4 *out, int pitch) {
  wide<<<1, 32>>>(onDevice<float>(1024), out, onDevice<Record>(32));
  unseenBase<<<1, 32>>>(in, out, pitch);
  carved<<<1, 32, 4096>>>(33);
}
