// RUN: %verify --checks=cuda-shared-race %s
#include "common.h"
#include <cooperative_groups.h>
#include <cuda_pipeline.h>
#include <mma.h>
namespace cg = cooperative_groups;

#define T threadIdx.x
__device__ void unseen();

__global__ void neighbours(int *out) {
  __shared__ int a[64], b[64];
  a[T] = out[T];      // note: writes it here
  out[T] = a[63 - T]; // error: while another writes it
  b[T] = out[T];
  out[T] = b[T]; // quiet: holds
  __syncthreads();
  out[T] = b[63 - T]; // quiet: holds
}

__global__ void tiles(int *out, int n) {
  __shared__ int one[64], two[2][64];
  for (int k = 0; k < n; ++k) {
    one[T] = out[k]; // warning: while another reads it // note: in iteration 1
    two[k % 2][T] = out[k]; // quiet: holds
    __syncthreads();
    out[T] += one[63 - T] + two[k % 2][63 - T];
  }
}

__device__ int sum(int value) {
  __shared__ int parts[2];
  if (T % 32 == 0)
    parts[T / 32] = value; // error: while another reads it
  __syncthreads();
  return parts[0] + parts[1];
}
__global__ void twice(int *out) { out[T] = sum(out[T]) + sum(T); }

__global__ void groups(int *out) {
  __shared__ int a[64], b[64], c[64];
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  a[T] = b[T] = c[T] = out[T];
  cg::sync(tile);
  out[T] = a[T ^ 8];  // quiet: holds
  out[T] += b[T ^ 16]; // error: while another writes it
  __syncwarp();
  out[T] += c[T ^ 16]; // quiet: holds
}

__global__ void values(float *out) {
  __shared__ float same, differs, row[2], reduced[2];
  same = out[0];              // quiet: same-value-store
  out[T] = same;              // quiet: same-cause
  row[T / 32] = out[T / 32];  // quiet: same-value-store
  reduced[T / 32] = __shfl_xor_sync(~0u, out[T], 1); // quiet: same-value-store
  differs = out[T];           // error: while another writes it
}

__global__ void histogram(const unsigned char *in) {
  __shared__ int plain[256], atomic[256], own[64][4];
  plain[in[T]]++;                // warning: is updated without an atomic
  atomicAdd(&atomic[in[T]], 1);  // quiet: holds
  own[T][in[T] & 3]++;           // quiet: holds
}

__global__ void mayOrder(int *out) {
  __shared__ int a[64], b[64];
  a[T] = 1;
  unseen();
  out[T] = a[63 - T]; // quiet: unknown may reach its memory
  b[T] = 1;
  asm volatile("bar.sync 1, 64;");
  out[T] = b[63 - T]; // quiet: unknown may reach its memory
}

__global__ void eitherOr(int *out) {
  __shared__ int a[64];
  if (out[64] > 0)
    a[T] = 1;
  else
    out[T] = a[63 - T]; // quiet: unknown need different data
}

// A thread writes [y][k] only if it is both zero and not.
__global__ void closure() {
  __shared__ int edge[8][8];
  int x = threadIdx.x, y = threadIdx.y;
  for (int k = 0; k < 8; ++k) {
    if (edge[y][x] == 0 && edge[y][k] != 0 && edge[k][x] != 0)
      edge[y][x] = k + 2; // quiet: unknown need different data
    __syncthreads();
  }
}

__global__ void asynchronous(const int *in, int *out) {
  __shared__ int early[64], late[64];
  __pipeline_memcpy_async(&early[T], in + T, 4);
  __pipeline_commit();
  unsigned address = __cvta_generic_to_shared(&late[T]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(in + T));
  asm volatile("cp.async.commit_group;");
  __pipeline_wait_prior(1);
  __syncthreads();
  out[T] = early[63 - T]; // quiet: unknown asynchronous copies
  out[T] += late[63 - T]; // error: while an asynchronous copy may still be writing it
}

__global__ void carved(int *out, int n) {
  extern __shared__ int pool[];
  int *keys = pool, *apart = pool + n, *overlaps = pool + 32;
  keys[T] = 1;
  apart[T] = 2; // quiet: unknown two threads meet
  __syncthreads();
  keys[T] = 1;
  overlaps[T] = 2; // error: while another writes it
}

void run(int *out, float *real, unsigned char *bytes, int n) {
  neighbours<<<1, 64>>>(out);
  tiles<<<1, 64>>>(out, n);
  twice<<<1, 64>>>(out);
  groups<<<1, 64>>>(out);
  values<<<1, 64>>>(real);
  histogram<<<1, 64>>>(bytes);
  mayOrder<<<1, 64>>>(out);
  eitherOr<<<1, 64>>>(out);
  closure<<<1, dim3(8, 8)>>>();
  asynchronous<<<1, 64>>>(out, out);
  carved<<<1, 64, 4096>>>(out, n);
}

__global__ void unlaunched(int *out) {
  __shared__ int a[1024];
  a[T] = out[T];
  out[T] = a[T + 1]; // advice: while another writes it
}

__global__ void fragments(float *out) {
  using namespace nvcuda::wmma;
  __shared__ float own[2][256], other[2][256];
  fragment<accumulator, 16, 16, 16, float> tile;
  store_matrix_sync(own[T / 32], tile, 16, mem_row_major);
  store_matrix_sync(other[T / 32], tile, 16, mem_row_major);
  out[T] = own[T / 32][T];        // quiet: unknown two threads meet
  out[T] += other[1 - T / 32][T]; // error: while another writes it
}
void runFragments(float *out) { fragments<<<1, 64>>>(out); }

__global__ void ownRows(const float *in, float *out, int length) {
  __shared__ float rows[32][16];
  for (int i = 0; i < length; ++i)
    rows[T][i] = in[T * length + i];
  for (int i = 0; i < length; ++i)
    out[T] += rows[T][i]; // quiet: unknown sizes that the callers may rule out
}
void runOwnRows(float *in, float *out, int length) { ownRows<<<1, 32>>>(in, out, length); }

__device__ void meetAtNamed() { asm volatile("barrier.cta.sync 2, 64;" ::: "memory"); }
template <int value> __device__ float mirrored(float *row) {
  row[threadIdx.x] = value; // quiet
  meetAtNamed();
  return row[63 - threadIdx.x];
}
__global__ void takesOneArmTogether(const int *lengths, float *out, int extra) {
  __shared__ float row[64];
  const int early = (lengths[blockIdx.x] + 63) / 64;
  float sum = 0;
  for (int tile = 0; tile < early + extra; ++tile) {
    meetAtNamed();
    sum += tile < early ? mirrored<1>(row) : mirrored<2>(row);
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}
void runOneArm(int *lengths, float *out, int n) { takesOneArmTogether<<<2, 64>>>(lengths, out, n); }

// A slice's size may be the limit of a count that comes from out of sight.
__global__ void slices(float4 *data, int width) {
  __shared__ float4 slice[1024];
  for (int k = 0; k < width; ++k)
    slice[T * 4 + k] = data[T];
  data[T] = slice[T * 4]; // quiet: unknown the callers may rule out
}
void runSlices(float4 *data, int width) { slices<<<1, 32>>>(data, width); }

__global__ void fixedSlices(float4 *data, int width) {
  __shared__ float4 slice[1024];
  for (int k = 0; k < width; ++k)
    slice[T * 4 + k] = data[T];
  data[T] = slice[T * 4]; // error: while another writes it
}
void runFixedSlices(float4 *data) { fixedSlices<<<1, 32>>>(data, 5); }

__global__ void runLengths(const int *sorted, int *out) {
  __shared__ int keys[64], starts[16], counts[16];
  keys[T] = sorted[T];
  __syncthreads();
  if (T > 0 && keys[T] != keys[T - 1])
    starts[keys[T - 1]] = T - starts[keys[T - 1]]; // quiet: unknown may be sorted
  if (T > 0 && keys[T] == keys[T - 1])
    counts[keys[T]] += 1; // warning: without an atomic
}
void countRuns(const int *sorted, int *out) { runLengths<<<1, 64>>>(sorted, out); }
