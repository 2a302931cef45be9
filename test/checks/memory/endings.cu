// RUN: %verify --checks=cuda-memory-leak %s
#include "common.h"

static float *forgotten, *closed, *cache;

void open() {
  CHECK(cudaMalloc(&forgotten, 4)); // advice: is never freed
  CHECK(cudaMalloc(&closed, 4));    // quiet: unknown a release elsewhere
  if (!cache)
    CHECK(cudaMalloc(&cache, 4)); // quiet: lazy-cache
}
void close() { CHECK(cudaFree(closed)); }

void finish(bool passed) {
  float *left, *freed;
  CHECK(cudaMalloc(&left, 4));  // warning: is never freed
  CHECK(cudaMalloc(&freed, 4)); // quiet: holds
  CHECK(cudaFree(freed));
  std::exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);
}
