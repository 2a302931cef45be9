// What most fixtures need.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    if (cudaError_t status_ = (call))                                                              \
      std::exit(status_);                                                                          \
  } while (0)

#define TRY(call)                                                                                  \
  do {                                                                                             \
    if (cudaError_t status_ = (call))                                                              \
      return status_;                                                                              \
  } while (0)

#define INDEX(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)

inline void must(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::puts(cudaGetErrorString(status));
  std::abort();
}

inline int divUp(int count, int unit) { return (count + unit - 1) / unit; }

template <class T> T *onDevice(size_t count) {
  T *buffer;
  CHECK(cudaMalloc(&buffer, count * sizeof(T)));
  return buffer;
}

// Defined out of sight.
int unknownNumber();
void unknownUse(void *);
