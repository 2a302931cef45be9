// RUN: %verify --checks=cuda-missing-sync,cuda-device-pointer-on-host %s
#include "common.h"
#include <algorithm>
#include <functional>
#include <iterator>
#include <vector>

static float *inFlight() {
  float *pinned;
  CHECK(cudaMallocHost(&pinned, 128));
  CHECK(cudaMemcpyAsync(onDevice<float>(32), pinned, 128, cudaMemcpyHostToDevice));
  return pinned;
}

void secondInput(float *first, float *out) {
  std::transform(first, first + 32, inFlight(), out, std::plus<float>()); // quiet
}

void secondInputAndInserter(float *first, std::vector<float> &out) {
  std::transform(first, first + 32, inFlight(), std::back_inserter(out), std::plus<>()); // quiet
}

void outputOfTwo(float *first, float *second) {
  std::transform(first, first + 32, second, inFlight(), std::plus<float>()); // error: overwrites
}

void outputOfOne(float *first) {
  std::transform(first, first + 32, inFlight(), std::negate<float>()); // error: overwrites
}

void moved(float *first) {
  std::move(first, first + 32, inFlight()); // error: overwrites
}

void pointerAsValue(float **table) {
  float *buffer = onDevice<float>(32);
  std::fill(table, table + 4, buffer); // quiet
  std::count(table, table + 4, buffer); // quiet
}

void pointerAsRange(float *first) {
  std::equal(first, first + 32, onDevice<float>(32)); // error: device memory
}
