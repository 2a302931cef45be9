// RUN: %verify --checks=cuda-device-pointer-on-host %s
#include "common.h"
#include <algorithm>
#include <cstring>

struct Pair {
  int first, second;
};
__host__ __device__ float peek(const float *data) {
#ifdef __CUDA_ARCH__
  return *data; // quiet
#else
  return 0;
#endif
}

void accesses(float *host, bool isManaged) {
  float *device = onDevice<float>(8), *managed;
  Pair *pair = onDevice<Pair>(1);
  CHECK(cudaMallocManaged(&managed, 32));
  device[0] = 1;                    // error: the host writes 'device[0]'
  std::memcpy(host, device, 32);    // error: the host reads
  std::fill(device, device + 8, 0); // error: the host writes
  *host = pair->first;              // error: the host reads 'pair->first'
  managed[0] = 1;                   // quiet: holds
  cudaMemset(&pair->second, 0, 4);  // quiet
  std::printf("%p", device + 1);    // quiet
  float *either = isManaged ? managed : device;
  *host = *either; // quiet: unknown is not fixed
}

float throughBothSides() { return peek(onDevice<float>(8)); }
