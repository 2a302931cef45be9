// What stops the program rules out inputs, also when that takes too many tests to keep in the path.
// RUN: %verify --checks=cuda-missing-bounds-check,cuda-out-of-bounds %s
#include <cstdlib>

#define CHECK(call) ((call) == cudaSuccess ? void() : exit(1))
#define FOUR(step, n) step(n), step(n + 1), step(n + 2), step(n + 3)
#define TWENTY(step) FOUR(step, 0), FOUR(step, 4), FOUR(step, 8), FOUR(step, 12), FOUR(step, 16)

// A call that may fail rules out none.
#define PICK(n) (wanted[n] > 0 ? CHECK(cudaSetDevice(n)) : CHECK(cudaDeviceSynchronize()))
static void pickDevices(const int *wanted) { TWENTY(PICK); }

__global__ void fillRagged(float *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 0; // warning: past the end
}

void ragged(const int *wanted, int n) {
  pickDevices(wanted);
  float *data;
  CHECK(cudaMalloc(&data, n * sizeof(float)));
  fillRagged<<<(n + 255) / 256, 256>>>(data);
  CHECK(cudaFree(data));
}

static void pickForTiles(const int *wanted, int n) {
  n % 256 == 0 ? void() : exit(1), TWENTY(PICK), TWENTY(PICK);
}

__global__ void fillTiles(float *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 0; // quiet
}

void tiles(const int *wanted, int n) {
  pickForTiles(wanted, n);
  float *data;
  CHECK(cudaMalloc(&data, n * sizeof(float)));
  fillTiles<<<(n + 255) / 256, 256>>>(data);
  CHECK(cudaFree(data));
}
