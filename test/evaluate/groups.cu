// RUN: %verify --checks=cuda-out-of-bounds,cuda-uninitialized-shared,cuda-shared-race %s
// RUN: %verify --checks=cuda-out-of-bounds,cuda-uninitialized-shared,cuda-shared-race --no-toolkit %s
// RUN: %verify --checks=cuda-out-of-bounds,cuda-uninitialized-shared,cuda-shared-race --arch=sm_90 %s
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// Each pair of lines shows that the largest value is exactly one less than the size.
template <int Size> __device__ auto &table() {
  __shared__ int entries[Size];
  return entries;
}
#define BELOW(size, value) atomicExch(&table<size>()[value], 0)

__device__ unsigned rankIn(cg::thread_group group) { return group.thread_rank(); }

__global__ void ranks() {
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const auto quarter = cg::tiled_partition<8>(warp);
  BELOW(4, quarter.meta_group_rank()); // quiet
  BELOW(3, quarter.meta_group_rank()); // error: past the end
  BELOW(5, quarter.meta_group_size()); // quiet
  BELOW(4, quarter.meta_group_size()); // error: past the end

  const cg::thread_block_tile<8> ofWarp = quarter;
  cg::thread_block_tile<8> ofBlock = cg::tiled_partition<8>(block);
  BELOW(4, ofWarp.meta_group_rank());   // quiet
  BELOW(3, ofWarp.meta_group_rank());   // error: past the end
  BELOW(16, ofBlock.meta_group_rank()); // quiet
  BELOW(15, ofBlock.meta_group_rank()); // error: past the end
  ofBlock = ofWarp;
  BELOW(4, ofBlock.meta_group_rank()); // quiet

  const cg::thread_block_tile<64> pair = cg::tiled_partition<64>(block);
  BELOW(2, pair.meta_group_rank()); // quiet
  BELOW(1, pair.meta_group_rank()); // error: past the end
  BELOW(1, cg::this_thread().meta_group_rank()); // quiet

  BELOW(128, rankIn(block));                         // quiet
  BELOW(127, rankIn(block));                         // error: past the end
  BELOW(16, rankIn(cg::tiled_partition(block, 16))); // quiet
  BELOW(15, rankIn(cg::tiled_partition(block, 16))); // error: past the end

  BELOW(256, cg::this_grid().thread_index().x); // quiet
  BELOW(255, cg::this_grid().thread_index().x); // error: past the end
  BELOW(257, cg::this_grid().dim_threads().x);  // quiet
  BELOW(256, cg::this_grid().dim_threads().x);  // error: past the end
}

__global__ void invoked(const int *in, int *out) {
  __shared__ int base, perWarp[4];
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  cg::invoke_one(block, [&] { base = in[threadIdx.x]; }); // quiet
  const int first = cg::invoke_one_broadcast(
      warp, [&](int index) { return perWarp[index] = in[threadIdx.x]; }, // quiet
      warp.meta_group_rank());
  block.sync();
  out[threadIdx.x] = base + perWarp[threadIdx.x % 4] + first; // quiet
}

__global__ void invokedInEachWarp(const int *in) {
  __shared__ int base;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::invoke_one(warp, [&] { base = threadIdx.x; }); // error: write
}

__device__ void meet(cg::thread_group group) { group.sync(); }

__global__ void synchronized(int *out) {
  __shared__ int ordered[128], racing[128];
  ordered[threadIdx.x] = threadIdx.x;
  meet(cg::this_thread_block());
  out[threadIdx.x] = ordered[127 - threadIdx.x]; // quiet
  racing[threadIdx.x] = threadIdx.x;
  meet(cg::tiled_partition(cg::this_thread_block(), 32));
  out[threadIdx.x] = racing[127 - threadIdx.x]; // error: reads
}

void launch(const int *in, int *out) {
  ranks<<<2, 128>>>();
  invoked<<<1, 128>>>(in, out);
  invokedInEachWarp<<<1, 128>>>(in);
  synchronized<<<1, 128>>>(out);
}
