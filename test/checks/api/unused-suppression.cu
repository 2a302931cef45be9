// RUN: %verify --checks=cuda-unused-suppression,cuda-unchecked-call,cuda-double-free %s
#include "common.h"

#define WAIT() cudaDeviceSynchronize() // NOLINT(cuda-unchecked-call)

void suppressed() {
  cudaDeviceSynchronize(); // NOLINT // quiet
  cudaDeviceSynchronize(); // NOLINT(cuda-unchecked-call): teardown // quiet
  cudaDeviceSynchronize(); /* NOLINT(misc-other, cuda-unchecked-*) */ // quiet
  cudaDeviceSynchronize(); // NOLINT(*) // quiet
  // NOLINTNEXTLINE(cuda-unchecked-call)
  cudaDeviceSynchronize(); // quiet
  // NOLINTBEGIN(cuda-unchecked-call)
  // NOLINTBEGIN(misc-other)
  cudaDeviceSynchronize(); // quiet
  // NOLINTEND(misc-other)
  cudaDeviceSynchronize(); // quiet
  // NOLINTEND(cuda-unchecked-call)
  WAIT(); // quiet
}

void notSuppressed() {
  cudaDeviceSynchronize(); // NOLINT(misc-other) // warning: is ignored
  cudaDeviceSynchronize(); // NOLINT() // warning: is ignored
  cudaDeviceSynchronize(); // NOLINTED // warning: is ignored
  // NOLINTNEXTLINE

  cudaDeviceSynchronize(); // warning: is ignored
}

void unused() {
  CHECK(cudaDeviceSynchronize()); // NOLINT(cuda-unchecked-call) // advice: is left to suppress
  cudaDeviceSynchronize(); // NOLINT(cuda-unchecked-call, cuda-double-free) // advice: 'cuda-double-free'
  CHECK(cudaDeviceSynchronize()); // NOLINT(cuda-uncheked-call) // warning: did you mean 'cuda-unchecked-call'
  // NOLINTBEGIN(cuda-double-free) // warning: with the same checks
}

void cannotBeJudged() {
  CHECK(cudaDeviceSynchronize()); // NOLINT // quiet
  CHECK(cudaDeviceSynchronize()); // NOLINT(bugprone-other) // quiet
  CHECK(cudaDeviceSynchronize()); // NOLINT(cuda-memory-leak) // quiet
  CHECK(cudaDeviceSynchronize()); // NOLINT(cuda-double-free, cuda-unused-suppression) // quiet
#ifdef ON_WINDOWS
  cudaDeviceSynchronize(); // NOLINT(cuda-unchecked-call) // quiet
#endif
}
