// RUN: %verify --checks=cuda-invalid-launch %s
#include "common.h"
#include <algorithm>
#include <cmath>

__global__ void work() {}
__global__ void __launch_bounds__(128) bounded() {} // note: '__launch_bounds__' is set here

void tooManyThreads() { work<<<1, 1025>>>(); }        // error: thread count is 1025
void square() { work<<<1, dim3(64, 32)>>>(); }        // error: thread count is 2048 // note: 64 x 32
void tooDeep() { work<<<1, dim3(1, 1, 65)>>>(); }     // error: block's z extent is 65
void tooTall() { work<<<dim3(1, 65536), 32>>>(); }    // error: grid's y extent is 65536
void roundedToZero() { work<<<100 / 256, 256>>>(); }  // error: grid's x extent is zero
void overBound() { bounded<<<1, 256>>>(); }           // error: launch bound of 128
void swapped() {
  int count = 1 << 20;
  work<<<256, (int)std::ceil(count / 256.0)>>>(); // error: thread count is 4096
}
void lastOfSweep() {
  for (int threads = 32; threads <= 2048; threads *= 2)
    work<<<1, threads>>>(); // error: thread count is 2048
}
void lateInLongLoop() {
  for (int threads = 1; threads < 2000; ++threads)
    work<<<1, threads>>>(); // error: over the limit of 1024
}
void cappedTooHigh(int count) { work<<<1, std::min(count, 2048)>>>(); } // warning: is 2048
void twiceTheDeviceLimit() {
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  work<<<1, 2 * device.maxThreadsPerBlock>>>(); // error: is 2048
}
cudaError_t throughConfig() {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 2000;
  return cudaLaunchKernelEx(&config, work); // error: is 2000
}
void throughVariable(bool narrow) {
  auto kernel = narrow ? bounded : work;
  kernel<<<1, 512>>>(); // error: launch bound of 128
}
int main(int argc, char **argv) {
  int threads = 4096, blocks = 0;
  for (int i = 1; i < argc; ++i) {
    if (!std::strcmp(argv[i], "--threads"))
      threads = std::atoi(argv[++i]);
    else if (!std::strcmp(argv[i], "--blocks"))
      blocks = std::atoi(argv[++i]);
  }
  work<<<1, threads>>>(); // warning: is 4096
  work<<<blocks, 32>>>(); // quiet: zero-default
}

void atTheLimits() { work<<<dim3(1 << 30, 65535, 65535), dim3(4, 4, 64)>>>(); } // quiet: holds
void atTheBound() { bounded<<<1, 128>>>(); }                                    // quiet: holds
void fromCaller(int rows, int columns) { work<<<rows, columns>>>(); }           // quiet: unknown an input
void unknown() { work<<<unknownNumber(), unknownNumber()>>>(); }                // quiet: unknown a value that is out of sight
void mayBeEmpty(int count) { work<<<divUp(count, 256), 256>>>(); }              // quiet: unknown an input
void capped(int count) { work<<<1, std::min(count, 1024)>>>(); }                // quiet: unknown an input
void cappedByUnknown() { work<<<1, std::min(2048, unknownNumber())>>>(); }      // quiet: unknown a value that is out of sight
static void guarded(int count) {
  if (count > 0)
    work<<<divUp(count, 256), 256>>>(); // quiet
}
void emptyButGuarded() { guarded(0); }
void skipsInvalid() {
  for (int threads = 0; threads < 4000; threads += 32) {
    if (threads == 0 || threads > 1024)
      continue;
    work<<<1, threads>>>(); // quiet: holds
  }
}
void halvedUntilItFits() {
  int threads = 4096;
  while (threads > 1024)
    threads /= 2;
  work<<<1, threads>>>(); // quiet: holds
}
void boundFollowsKernel(bool narrow) {
  auto kernel = narrow ? bounded : work;
  kernel<<<1, narrow ? 128 : 512>>>(); // quiet: holds
}
void setOutOfSight() {
  int threads = 0;
  unknownUse(&threads);
  work<<<1, threads>>>(); // quiet: unknown a value that is out of sight
}
void stopsAtExactValue() {
  for (int threads = 1;; ++threads) {
    if (threads == 1025)
      break;
    work<<<1, threads>>>(); // quiet: unknown found no values
  }
}
void countsDownUnsigned() {
  for (unsigned threads = 1024; threads > 0; --threads)
    work<<<1, threads>>>(); // quiet: holds
}

class SizedLater {
public:
  ~SizedLater() { cudaFree(data); }
  void resize(int count) { cudaFree(data), cudaMalloc(&data, size = count); }
  void run() {
    work<<<(size + 255) / 256, 256>>>(); // quiet: zero-default
  }
  void runWide() {
    work<<<1, threads>>>(); // error: 2048, over the limit of 1024
  }

private:
  void *data = nullptr;
  int size = 0;
  int threads = 2048;
};
