// REQUIRES: toolkit
// RUN: %verify --checks=cuda-missing-bounds-check,cuda-memory-leak %s
#include "common.h"
#include <thrust/device_vector.h>

__global__ void tooFar(float *out) { out[INDEX(x)] = 0; } // error: past the end of its buffer
__global__ void offset(float *out) { out[INDEX(x)] = 0; } // error: past the end of its buffer
__global__ void fits(float *out) { out[INDEX(x)] = 0; }   // quiet
__global__ void grown(float *out) { out[INDEX(x)] = 0; }  // quiet

int main() {
  thrust::device_vector<float> values(128);
  tooFar<<<3, 64>>>(thrust::raw_pointer_cast(values.data()));
  offset<<<2, 64>>>(thrust::raw_pointer_cast(&values[1]));
  fits<<<2, 64>>>(values.data().get());
  values.resize(192);
  grown<<<3, 64>>>(values.data().get());
}
