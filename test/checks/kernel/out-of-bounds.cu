// RUN: %verify --checks=cuda-out-of-bounds %s
#include "common.h"

__global__ void inclusive(float *out, int n) {
  int i = INDEX(x);
  if (i <= n)
    out[i] = 0; // warning: lets it pass the end // note: admits element 1024
}
void runInclusive(int n) { inclusive<<<divUp(n, 256), 256>>>(onDevice<float>(n), n); }

__global__ void unseenBuffer(float *out, int n) {
  int i = INDEX(x);
  if (i > n)
    return;
  out[i] = 0; // warning: lets it pass the end of its data
}
void runUnseenBuffer(float *out, int n) { unseenBuffer<<<divUp(n, 256), 256>>>(out, n); }

__global__ void fencePosts(int *starts, int n) {
  if (int i = INDEX(x); i <= n)
    starts[i] = i; // quiet: unknown size of its buffer
}
void runFencePosts(int *starts, int n) {
  fencePosts<<<divUp(n + 1, 256), 256>>>(starts, n);
  fencePosts<<<divUp(n + 1, 256), 256>>>(onDevice<int>(n + 1), n);
}

__global__ void latent(float *out, int n) {
  if (int i = INDEX(x); i <= n)
    out[i] = 0; // advice: lets it pass the end of its buffer
}
void runLatent() { latent<<<4, 256>>>(onDevice<float>(1024), 1024); }

__global__ void halo(float *out, const float *in, int n) {
  int i = INDEX(x);
  if (i >= n)
    return;
  out[i] = in[i - 1];               // error: is read before the start
  out[i] += in[max(i - 1, 0)];      // quiet: holds
  out[i] += i > 0 ? in[i - 1] : 0;  // quiet: holds
  out[i] += in[(i + 1) % n];        // quiet: holds
}
void runHalo() { halo<<<2, 64>>>(onDevice<float>(100), onDevice<float>(100), 100); }

__global__ void interior(float *out, int n) {
  if (int i = INDEX(x); i < n)
    out[i - 1] = 0; // quiet: unknown size of its buffer
}
void runInterior(float *unseen) {
  interior<<<2, 64>>>(onDevice<float>(101) + 1, 100);
  interior<<<2, 64>>>(unseen, 100);
}

__global__ void lastIteration(float *out, int n) {
  for (int i = INDEX(x); i <= n; i += gridDim.x * blockDim.x)
    out[i] = 0; // error: is written past the end // note: in iteration 7812
}
void runLastIteration() { lastIteration<<<2, 64>>>(onDevice<float>(1000000), 1000000); }

__global__ void inSteps(float *out, int n) {
  for (int i = 4 * INDEX(x); i < n; i += 4 * gridDim.x * blockDim.x)
    out[i + 3] = 0; // quiet: holds
}
void runInSteps() { inSteps<<<2, 64>>>(onDevice<float>(4096), 4096); }

__global__ void tile(float *out) {
  __shared__ float small[32], large[64];
  extern __shared__ float given[];
  small[threadIdx.x] = 0; // error: is written past the end
  large[threadIdx.x] = 0; // quiet: holds
  given[threadIdx.x] = 0; // error: is written past the end
  float local[4];
  for (int k = 0; k <= 4; ++k)
    local[k] = 0; // error: is written past the end
  *out = local[0];
}
void runTile(float *out) { tile<<<1, 64, 64>>>(out); } // note: shared memory for 16 elements

__global__ void byContract(float *out, int columns) {
  __shared__ float row[256];
  for (int c = threadIdx.x; c < columns; c += blockDim.x)
    row[c] = out[c]; // quiet: unknown leaves its buffer
}
void runByContract(float *out, int columns) { byContract<<<1, 64>>>(out, columns); }

__global__ void bins(const unsigned *in, int *out) {
  __shared__ int counts[128];
  unsigned value = in[threadIdx.x];
  atomicAdd(&counts[value & 255], 1); // warning: lets it pass the end
  atomicAdd(&counts[value & 127], 1); // quiet: holds
  atomicAdd(&counts[value], 1);       // quiet: unknown not followed
  if (value <= 128)
    atomicAdd(&counts[value], 1); // warning: lets it pass the end
  if (value < 128)
    atomicAdd(&counts[value & 255], 1); // quiet: holds
}
void runBins(unsigned *in, int *out) { bins<<<1, 64>>>(in, out); }

__global__ void unguarded(float *out) { out[INDEX(x)] = 0; } // quiet: other-check
void runUnguarded() { unguarded<<<2, 64>>>(onDevice<float>(100)); }

__global__ void unlaunched() {
  __shared__ float few[16];
  few[threadIdx.x] = 0; // quiet: unknown no launch is in sight
}

__global__ void inclusiveUnlaunched(float *out, int n) {
  if (int i = INDEX(x); i <= n)
    out[i] = 0; // advice: may let it pass the end
  if (int i = INDEX(x) + 1; i <= n)
    out[i - 1] = 0; // quiet: unknown size of its buffer
}

__global__ void oneSlotAWarp(float *out) {
  extern __shared__ float slots[];
  slots[threadIdx.x / 32] = out[0]; // quiet: unknown leaves its buffer
}
void runWithQueriedWarp(float *out) { oneSlotAWarp<<<1, 256, 1024 / unknownNumber()>>>(out); }

__global__ void grows(float *out, float *ample, int n) {
  if (int i = INDEX(x); i < n) {
    out[i] = 0;   // warning: is written past the end
    ample[i] = 0; // quiet: holds
  }
}
void runInALoop() {
  float *out = onDevice<float>(199), *ample = onDevice<float>(200);
  for (int turn = 0; turn < 200; ++turn)
    grows<<<1, 256>>>(out, ample, turn + 1);
}

__global__ void neverReached(float *out) {
  if (threadIdx.x % 2 == 0 && threadIdx.x % 4 == 1)
    out[threadIdx.x * 100] = 0; // quiet: holds
}
void runNeverReached() { neverReached<<<1, 64>>>(onDevice<float>(64)); }

__global__ void blockToSpare(float *out, int n) {
  if (int i = INDEX(x); i < n)
    out[i] = 0; // warning: is written past the end
}
void runBlockToSpare(int n) {
  blockToSpare<<<divUp(n, 256) + 1, 256>>>(onDevice<float>(n / 2 + 256), n);
}

__global__ void sizedByMode(float *out, int n) {
  if (int i = INDEX(x); i < n)
    out[i] = 0; // quiet: unknown leaves its buffer
}
void runSizedByMode(int n) {
  float *out = onDevice<float>(unknownNumber() ? n / 2 : n);
  if (!unknownNumber())
    sizedByMode<<<divUp(n, 256), 256>>>(out, n);
}

template <int stride> __device__ void stage(const float *in, float *out, int count) {
  __shared__ float boxes[64 * 5];
  if (threadIdx.x < min(count, 64)) {
    if constexpr (stride == 6)
      boxes[threadIdx.x * 6] = in[threadIdx.x]; // warning: is written past the end
    else
      boxes[threadIdx.x * 5] = in[threadIdx.x]; // quiet
  }
}
template <int stride> __global__ void clampedCount(const float *in, float *out, int n) {
  stage<stride>(in, out, n - blockIdx.x * 64);
}
__global__ void unclampedCount(const float *in, int n) {
  __shared__ float boxes[64 * 5];
  if (threadIdx.x < n)
    boxes[threadIdx.x * 6] = in[threadIdx.x]; // quiet
}
void runCounts(float *in, float *out, int n) {
  clampedCount<5><<<divUp(n, 64), 64>>>(in, out, n);
  clampedCount<6><<<divUp(n, 64), 64>>>(in, out, n);
  unclampedCount<<<1, 64>>>(in, n);
}
