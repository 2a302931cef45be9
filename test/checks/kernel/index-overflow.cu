// RUN: %verify --checks=cuda-index-overflow %s
#include "common.h"

__global__ void late(float *out, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;         // warning: widened only afterwards
  size_t j = (size_t)blockIdx.x * blockDim.x + threadIdx.x; // quiet
  size_t k = threadIdx.x * 4;                               // quiet: holds
  if (i < n)
    out[i] = j + k;
}
void runLate(float *out, size_t n) { late<<<(n + 255) / 256, 256>>>(out, n); }

__global__ void bounded(float *out) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // quiet: unknown ever that large
  out[i] = 0;
}
void runBounded(float *out, int n) {
  bounded<<<divUp(n, 256), 256>>>(out);
  bounded<<<unknownNumber(), 256>>>(out);
  bounded<<<1024, 256>>>(out);
}

__global__ void rows(float *out, int columns) {
  int row = blockIdx.x;
  out[(size_t)(row * columns)] = 0; // advice: widened only afterwards
  out[row * columns + 1] = 0;       // quiet: unknown only some values of the inputs
}
void runRows(float *out, int count, int columns) { rows<<<count, 1>>>(out, columns); }

__global__ void wraps(char *out, int columns) {
  int row = blockIdx.x;
  out[row * columns] = 0;           // error: the index of 'out[row * columns]' overflows
  out[(size_t)row * columns] = 0;   // quiet: unknown some of the launch's blocks
  out[(row * 73856093) & 1023] = 0; // quiet: unknown not followed
}
void runWraps(char *out) { wraps<<<60000, 1>>>(out, 60000); }

void sizes() {
  int side = 50000;
  float *matrix;
  CHECK(cudaMalloc(&matrix, side * side * sizeof(float))); // error: 'side * side' overflows
  CHECK(cudaMalloc(&matrix, sizeof(float) * side * side)); // quiet
  std::printf("%d", side * 1103515245);                    // quiet: hash-constant
}

__global__ void widensItsIndex(float *out, int64_t count) {
  const int64_t i = INDEX(x); // quiet: unknown the host tests the size
  if (i < count)
    out[i] = 0;
}
void runNarrowProduct(float *out, int64_t rows, int64_t columns) {
  const int64_t count = int(rows) * int(columns);
  widensItsIndex<<<(count + 255) / 256, 256>>>(out, count);
}
void runCappedProduct(float *out, int64_t rows, int64_t columns) {
  if (rows <= INT32_MAX / columns)
    widensItsIndex<<<(rows + 255) / 256, 256>>>(out, rows);
}

cudaError_t allocateLayers(float **weights, int layers, int width) {
  size_t biases = layers * width; // quiet: dwarfed-size
  size_t matrices = layers * width * width; // advice: widened only afterwards
  return cudaMalloc(weights, (biases + matrices) * sizeof(float));
}
cudaError_t allocateStates(float **states, int batch, int length, int layers, int width) {
  size_t tokens = batch * length; // quiet: dwarfed-size
  size_t values = size_t(layers) * batch * length * width;
  return cudaMalloc(states, (tokens + values) * sizeof(float));
}

__global__ void unravels(float *out, unsigned width) {
  const unsigned i = INDEX(x);
  const size_t column = i - i / width * width; // quiet
  out[column] = 0;
}

void keepSamples(float **all, int atoms, int steps, int interval) {
  int count = atoms * steps / interval; // advice: and divided only afterwards
  cudaMalloc(all, sizeof(float) * count);
}
void keepFewerSamples(float **all, int atoms, int steps, int interval) {
  int count = atoms * (steps / interval); // quiet
  cudaMalloc(all, sizeof(float) * count);
}
void keepHalf(float **all, int rows, int columns) {
  int count = rows * columns / 2; // quiet
  cudaMalloc(all, sizeof(float) * count);
}

__global__ void addsConstantProduct(float *out, int batch) {
  const int k = (blockIdx.x * blockDim.x + threadIdx.x) / batch;
  out[(long)(k + 2 * 160) * 96] = 0; // quiet
}

template <int> __global__ void strided(float *out, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * 256ul) // quiet
    out[i] = 0;
}
void runOneWave(float *out, size_t count) {
  int processors = 0;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  strided<0><<<min(processors * 8, (int)((count + 255) / 256)), 256>>>(out, count);
}
