// REQUIRES: toolkit
// RUN: %verify --checks=cuda-shared-race,cuda-uninitialized-shared %s
#include <cub/block/block_reduce.cuh>

using Reduce = cub::BlockReduce<int, 128>;

__global__ void reuse(int *out) {
  __shared__ Reduce::TempStorage storage, other;
  out[0] = Reduce(storage).Sum(out[threadIdx.x]);
  __syncthreads();
  out[1] = Reduce(storage).Sum(out[threadIdx.x]); // quiet: unknown no earlier use of its storage
  out[2] = Reduce(other).Sum(out[threadIdx.x]);   // quiet: unknown no earlier use of its storage
  out[3] = Reduce(other).Sum(out[threadIdx.x]);   // warning: reuses 'other'
}
void run(int *out) { reuse<<<1, 128>>>(out); }
