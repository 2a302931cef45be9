// Code that did not parse may have done anything, so nothing is claimed to be missing after it.
// RUN: %verify %s
// status: partial
#include "absent.h"
#include "common.h"

__global__ void work(int *p) { *p = 1; }

void undeclaredMacro() {
  int *p;
  ABSENT_CHECK(cudaMalloc(&p, 4));
  work<<<1, 32>>>(p); // advice: launch of 'work'
  ABSENT_FREE(p);
}
int droppedStatement() {
  int *p;
  CHECK(cudaMallocManaged(&p, 4));
  work<<<1, 32>>>(p);
  CHECK(cudaGetLastError());
  absent::Owner<int> owner(p);
  return *p;
}
struct HalfKnown {
  absent::Type first;
  int *a, *b;
  void allocate() {
    CHECK(cudaMalloc(&a, 4));
    CHECK(cudaMalloc(&b, 4));
  }
};
void stillChecked(int *p) {
  cudaFree(p); // warning: is ignored
}

__global__ void __launch_bounds__(undeclared) brokenBounds() {}

void filledByDroppedInitialiser(float *out) {
  auto host = undeclared();
  float *in;
  CHECK(cudaMalloc(&in, 16));
  auto status = cudaMemcpy(in, host.data(), 16, cudaMemcpyHostToDevice);
  CHECK(cudaMemcpy(out, in, 16, cudaMemcpyDeviceToHost)); // quiet
  CHECK(cudaFree(in));
}

LIBRARY_DEVICE void twice(float in, float &out) { out = 2 * in; }
__global__ void callsMarkedByMacro(float *p) { twice(p[0], p[1]); } // quiet

struct Rows {
  int count;
  int *out;
};
template <int> __global__ void sumRows(Rows rows) {
  __shared__ int table[4][32];
  for (int i = 0; i < 4; ++i)
    table[i][threadIdx.x] = i;
  for (int i = 0; i < 5; ++i)
    rows.out[threadIdx.x] += i < rows.count ? table[i][threadIdx.x] : 0; // advice: past the end
}
struct Job {
  absent::Kind kind;
  int count;
};
void guardedByBrokenTest(const Job &job, int *out) {
  if (job.count <= 4 && job.kind == absent::Kind::Small)
    sumRows<0><<<1, 32>>>(Rows{job.count, out});
  CHECK(cudaGetLastError());
}
void guardedByUnknownMacro(int count, int *out) {
  ABSENT_REQUIRE(count <= 4) << "too many";
  sumRows<1><<<1, 32>>>(Rows{count, out});
  CHECK(cudaGetLastError());
}
__global__ void readRow(int *out, int count) {
  __shared__ int table[4];
  table[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 5; ++i)
    out[threadIdx.x] += i < count ? table[i] : 0; // warning: read past the end
}
void merelyLogged(int count, int *out) {
  ABSENT_LOG(INFO) << count * 2 << " rows";
  readRow<<<1, 4>>>(out, count);
  CHECK(cudaGetLastError());
}

#define FREE_ALL(buffers)                                                                          \
  do {                                                                                             \
    for (int i = 0; i < 2; ++i) {                                                                  \
      cudaFree(buffers[i]);                                                                        \
    }                                                                                              \
  } while (0)
#define TRY(call, buffers)                                                                         \
  do {                                                                                             \
    if (call != ABSENT_SUCCESS) {                                                                  \
      FREE_ALL(buffers);                                                                           \
      return -1;                                                                                   \
    }                                                                                              \
  } while (0)
int failsInsideBrokenMacro(int **buffers) {
  TRY(absentCreate(), buffers); // quiet
  return 0;
}
