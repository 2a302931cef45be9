// What the walk passes over is on record, and keeps a verdict from holding.
// RUN: %verify --checks=cuda-double-free %s
// RUN: warplint --format=json --checks=cuda-double-free %s -- -I%S/../Inputs | FileCheck %s
#include "common.h"

void straight() {
  float *p;
  CHECK(cudaMalloc(&p, 4));
  CHECK(cudaFree(p)); // quiet: holds
}

static int depthOf(int n) { return n > 1 ? depthOf(n / 2) + 1 : 0; }
void recursive(int n) {
  float *p;
  CHECK(cudaMalloc(&p, depthOf(n)));
  CHECK(cudaFree(p)); // quiet: unknown calls itself
}

bool isReady();
void backwards() {
  float *p;
again:
  if (!isReady())
    goto again;
  CHECK(cudaMalloc(&p, 4));
  CHECK(cudaFree(p)); // quiet: unknown leads backwards
}

// CHECK: "remarks": [
// CHECK-NEXT: some code was passed over, because 'depthOf' calls itself
// CHECK-NEXT: ]
// CHECK-DAG: "reason": "'depthOf' calls itself, which is not followed"
// CHECK-DAG: "reason": "a 'goto' leads backwards"
