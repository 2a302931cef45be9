// RUN: %verify --checks=cuda-unchecked-launch %s
#include "common.h"

__global__ void work(int) {}

void beforeUnseenCode() {
  work<<<1, 32>>>(0); // advice: launch of 'work'
  unknownNumber();    // note: out of sight
}
void inLibrary() {
  work<<<1, 32>>>(0); // note: nothing checks this launch either
}
void cleared() {
  work<<<1, 32>>>(0); // warning: launch of 'work'
  cudaGetLastError(); // note: cleared here
  CHECK(cudaPeekAtLastError());
}
void checkedOnOtherPath(bool blocking) {
  if (!blocking) {
    work<<<1, 32>>>(0); // note: nothing checks this launch either
    return;
  }
  work<<<1, 32>>>(1); // quiet: holds
  CHECK(cudaGetLastError());
}
void checkedByPeek() {
  work<<<1, 32>>>(0); // quiet: holds
  CHECK(cudaPeekAtLastError());
}
static void launcher() { work<<<1, 32>>>(0); } // quiet: holds
cudaError_t checkedByCaller() {
  launcher();
  return cudaGetLastError();
}
static void finish() { must(cudaGetLastError()); }
void checkedByHelper() {
  work<<<1, 32>>>(0); // quiet: holds
  work<<<1, 32>>>(1); // quiet: holds
  finish();
}
void checkedAfterLoop(int count) {
  for (int i = 0; i < count; ++i)
    work<<<1, 32>>>(i); // quiet: holds
  CHECK(cudaGetLastError());
}
cudaError_t launchFunction(int value) {
  void *arguments[] = {&value};
  return cudaLaunchKernel((void *)work, dim3(1), dim3(32), arguments, 0, 0); // quiet
}
struct CheckOnExit {
  ~CheckOnExit() { must(cudaGetLastError()); }
};
void checkedByGuard() {
  CheckOnExit guard;
  work<<<1, 32>>>(0); // quiet: holds
}
void checkedWhenDebugging(bool debugs) {
  work<<<1, 32>>>(0); // quiet: conditional-check
  if (debugs)
    CHECK(cudaGetLastError());
}

template <class Kernel> static void run(Kernel kernel) {
  kernel<<<1, 32>>>(0); // warning: launch of 'work'
}
int main() {
  CHECK(cudaGetLastError());
  run(work);          // note: in 'run', called here
  work<<<1, 32>>>(0); // warning: launch of 'work'
  CHECK(cudaDeviceSynchronize());
}
