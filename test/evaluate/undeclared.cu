// What a missing header would have declared is opaque: not zero, and no cause for a crash.
// RUN: %verify --checks=cuda-invalid-launch,cuda-double-free,cuda-out-of-bounds %s
// status: partial
#include "absent.h"

__global__ void work() {}

const int globalThreads = ABSENT_THREADS;
int changingThreads = ABSENT_THREADS;
enum { enumThreads = ABSENT_THREADS, nextThreads };
constexpr int doubledThreads = 2 * enumThreads;
struct Limits {
  static constexpr int threads = ABSENT_THREADS;
};
template <typename T> void inTemplate() {
  constexpr int threads = ABSENT_THREADS;
  dim3 block(threads);
  work<<<1, block>>>(); // quiet
}
void constants() {
  const int local = ABSENT_THREADS;
  work<<<1, local>>>();           // quiet
  work<<<1, globalThreads>>>();   // quiet
  work<<<1, changingThreads>>>(); // quiet
  work<<<1, enumThreads>>>();     // quiet
  work<<<1, nextThreads - 1>>>(); // quiet
  work<<<1, doubledThreads>>>();  // quiet
  work<<<1, Limits::threads>>>(); // quiet
  inTemplate<int>();
}
int zeroedThreads;
void zeroed() {
  work<<<1, zeroedThreads>>>(); // error: block
}

struct Options {
  absent_t width;
};
struct Base {
  explicit Base(int);
};
struct Filter : Base {
  explicit Filter(const Options &options);
};
Filter::Filter(const Options &options) : Base(options.width) { cudaDeviceSynchronize(); }

void deletesUnknown(Options &options, absent_t *other) {
  delete options.width;
  delete other;
  delete absent();
  cudaDeviceSynchronize();
}

int afterUnknownStatus(float *data) {
  absent_status status = absent_run();
  if (status != ABSENT_OK)
    return 1;
  cudaFree(data);
  cudaFree(data); // warning: is released twice
  return 0;
}

void mayFail();
int freedOnEitherPath(float *data) {
  try {
    mayFail();
    cudaFree(data);
    return 0;
  } catch (...) {
  }
  cudaFree(data); // quiet
  return 1;
}

__global__ void afterUnknownType(const float *in, float *out) {
  __shared__ float tile[32];
  const int index = 32;
  absent_t value = in[threadIdx.x];
  out[0] = absent_scale(in[1]);
  tile[index] = 1; // error: past the end
}
__global__ void afterUnknownMacro() {
  __shared__ float tile[32];
  ABSENT_RETURN_UNLESS(threadIdx.x < 32);
  tile[threadIdx.x] = 1; // quiet
}
void launch(float *data) {
  afterUnknownType<<<1, 64>>>(data, data);
  afterUnknownMacro<<<1, 64>>>();
}
