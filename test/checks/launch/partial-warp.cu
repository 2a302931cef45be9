// RUN: %verify --checks=cuda-partial-warp %s
#include "common.h"
#include <algorithm>

__global__ void work() {}

void oneOver() { work<<<8, 33>>>(); }        // advice: 33 threads leaves 31 of its 64 lanes idle (48%)
void round() { work<<<1, 1000>>>(); }        // advice: 24 of its 1024 lanes
void square() { work<<<8, dim3(10, 10)>>>(); } // advice: 100 threads // note: 10 x 10
void manySmall() { work<<<100, 16>>>(); }    // advice: 16 threads
void cap(int n) { work<<<8, std::min(n, 500)>>>(); } // advice: 500 threads
static void launch(int threads) { work<<<8, threads>>>(); } // advice: 48 threads
void passedDown() { launch(48); }            // note: in 'launch', called here

void whole() { work<<<8, 96>>>(); }                    // quiet: holds
void wholeInTwoAxes() { work<<<8, dim3(8, 4)>>>(); }   // quiet: holds
void serial() { work<<<100, 1>>>(); }                  // quiet: serial-block
void tinyJob() { work<<<1, 10>>>(); }                  // quiet: small-job
void fromCaller(int threads) { work<<<8, threads>>>(); } // quiet: unknown an input
void rejectedAnyway() { work<<<8, 2000>>>(); }         // quiet: holds
void dispatched(int blocks, int threads) {
  switch (threads) {
  case 64: work<<<blocks, threads>>>(); break;
  case 16: work<<<blocks, threads>>>(); break; // quiet: dispatch-arm
  }
}
