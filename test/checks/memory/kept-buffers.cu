// RUN: %verify --checks=cuda-memory-leak %s
#include "common.h"

static float *keys, *values, *lent;
static float *ranks; // note: kept in this variable
void giveBack(void *);
void openSort() {
  CHECK(cudaMalloc(&keys, 4));   // quiet: unknown a release elsewhere
  CHECK(cudaMalloc(&values, 4)); // quiet: unknown a release elsewhere
  CHECK(cudaMalloc(&ranks, 4));  // advice: 'ranks' is never freed
}
void closeSort() {
  CHECK(cudaFree(keys)); // note: add its 'cudaFree'
  CHECK(cudaFree(values));
}
void openLent() {
  CHECK(cudaMalloc(&lent, 4)); // quiet: unknown handed to code
}
void closeLent() { giveBack(lent); }

struct Plan {
  float *in, *out, *staging;
};
void open(Plan *plan) {
  CHECK(cudaMalloc(&plan->in, 4));          // quiet: unknown a release elsewhere
  CHECK(cudaMalloc(&plan->out, 4));         // quiet: unknown a release elsewhere
  CHECK(cudaMallocHost(&plan->staging, 4)); // advice: is never freed
}
void close(Plan &plan) {
  CHECK(cudaFree(plan.in)); // note: add its 'cudaFreeHost'
  CHECK(cudaFree(plan.out));
}

template <int> struct Three {
  float *a, *b, *c;
};
template <int kind> void fill(Three<kind> &three) {
  CHECK(cudaMalloc(&three.a, 4)); // quiet: unknown a release elsewhere
  CHECK(cudaMalloc(&three.b, 4)); // quiet: unknown a release elsewhere
  CHECK(cudaMalloc(&three.c, 4)); // quiet: unknown handed to code
}
template <int kind> void freeTwo(Three<kind> &three) {
  CHECK(cudaFree(three.a));
  CHECK(cudaFree(three.b));
}
void openWithNoCleanUpInSight(Three<0> &three) { fill(three); }

void open(Three<1> &three) { fill(three); }
void closeMost(Three<1> &three) { freeTwo(three); }
void closeTheRest(Three<1> *three) { CHECK(cudaFree(three->c)); }

void open(Three<2> &three) { fill(three); }
void closeAndHandOnAField(Three<2> &three) {
  freeTwo(three);
  giveBack(three.c);
}

void open(Three<3> &three) { fill(three); }
void closeAndHandOnTheWhole(Three<3> &three) {
  freeTwo(three);
  giveBack(&three);
}

void open(Three<4> &three) { fill(three); }
void dropScratchOnly(Three<4> &three) { CHECK(cudaFree(three.a)); }

void open(Three<5> &three) { fill(three); }
void closeMost(Three<5> &three) { freeTwo(three); }
float *takeTheRest(Three<5> &three) { return three.c; }

struct Frames {
  float *current, *previous, *spare;
} frames;
float *elsewhere[3];
void readFrame();
void openFrames(bool isFirst) {
  if (!isFirst)
    return;
  CHECK(cudaMalloc(&frames.current, 4));  // quiet: unknown a release elsewhere
  CHECK(cudaMalloc(&frames.previous, 4)); // quiet: unknown a release elsewhere
  CHECK(cudaMalloc(&frames.spare, 4));    // advice: is never freed
  readFrame();
}
void closeFrames() {
  CHECK(cudaFree(frames.current)); // note: add its 'cudaFree'
  if (cudaFree(frames.previous) != cudaSuccess) {
    cudaDeviceReset();
    std::exit(1);
  }
}
void openWhatAnotherFileMayClose() {
  for (float *&buffer : elsewhere)
    CHECK(cudaMalloc(&buffer, 4)); // quiet: unknown another file
}
