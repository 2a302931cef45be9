// RUN: %verify --checks=cuda-device-malloc %s
#include "common.h"

struct Node {
  int value;
  __device__ explicit Node(int value) : value(value) {}
};
__device__ void keep(Node *);

__global__ void unchecked(int *out) {
  int *scratch = (int *)malloc(64); // warning: used unchecked
  scratch[0] = *out;
  free(scratch);
}
__global__ void leaks(int *out) {
  Node *node = new Node(1); // warning: is not freed on every path
  if (!node || *out == 0)
    return;
  delete node;
}
__global__ void correct(int *out) {
  Node *node = new Node(1); // quiet
  if (node)
    *out = node->value;
  delete node;
}
__global__ void handsOn(Node **table) {
  table[threadIdx.x] = new Node(1); // quiet
  keep(new Node(2));                // quiet
  __shared__ int *common;
  if (threadIdx.x == 0)
    common = (int *)malloc(64); // quiet
}
