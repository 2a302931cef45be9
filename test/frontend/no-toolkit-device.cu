// RUN: %verify --no-toolkit %s
// RUN: %verify %s
// Device code parses with the built-in declarations, and groups still act as barriers.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <curand_kernel.h>
#include <math_constants.h>
#include <mma.h>

namespace cg = cooperative_groups;

static_assert(sizeof(half) == 2 && alignof(half2) == 4 && sizeof(__nv_fp8x4_e4m3) == 4);

__global__ void __launch_bounds__(128) reverse(half *values) {
  __shared__ half staged[128];
  const cg::thread_block block = cg::this_thread_block();
  staged[block.thread_rank()] = values[block.thread_rank()];
  block.sync();
  values[block.thread_rank()] = __hmul(staged[127 - block.thread_rank()], __float2half(2));
}

__global__ void bankConflict(float *values) {
  __shared__ float staged[32][32];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  staged[warp.thread_rank()][0] = 1; // advice: takes 32 wavefronts
  warp.sync();
  atomicAdd(values, cg::reduce(warp, staged[0][0], cg::plus<float>()));
}

void launch(float *values) {
  bankConflict<<<1, 32>>>(values);
  if (cudaGetLastError() != cudaSuccess)
    abort();
}

__global__ void product(const half *a, const half *b, float *c) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, 16, mem_row_major);
}

__global__ void sample(cudaTextureObject_t texture, __nv_bfloat16 *out) {
  curandState state;
  curand_init(1, threadIdx.x, 0, &state);
  const float4 texel = tex2D<float4>(texture, curand_uniform(&state), CUDART_PI_F);
  out[threadIdx.x] = __shfl_xor_sync(~0U, texel.x, 1) + float(__nv_fp8_e4m3(texel.y));
}
