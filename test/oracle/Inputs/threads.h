// What generated kernels share. warplint reads it as CUDA; with NATIVE it is plain C++.
#pragma once

#ifdef NATIVE
#include <cstddef>

#define __global__
#define __device__
struct Index {
  unsigned x, y, z;
};
extern Index threadIdx, blockIdx, blockDim, gridDim;

struct Buffer {
  bool isShared;
  long long size;
};
enum class Kind { Read, Write, Atomic };
using Kernel = void(Buffer, const int *, int, int);

void touch(int line, Buffer buffer, long long index, Kind kind);
void launch(Kernel *kernel, unsigned grid, Index block, Buffer out, const int *table, int n, int m);
void __syncthreads();
void __syncwarp();

#define OUT Buffer out
#define SHARED(name, size)                                                                         \
  Buffer name { true, size }
#define LOAD(buffer, index) touch(__LINE__, buffer, index, Kind::Read)
#define STORE(buffer, index) touch(__LINE__, buffer, index, Kind::Write)
#define BUMP(buffer, index) touch(__LINE__, buffer, index, Kind::Atomic)
#define LAUNCH(kernel, grid, x, y, size) launch(kernel, grid, {x, y, 1}, {false, size}, table, n, m)
#else
#define OUT int *out
#define SHARED(name, size) __shared__ int name[size]
#define LOAD(buffer, index) least(buffer[index], 0)
#define STORE(buffer, index) buffer[index] = i
#define BUMP(buffer, index) atomicAdd(&buffer[index], 1)
#define LAUNCH(kernel, grid, x, y, size)                                                           \
  int *out;                                                                                        \
  cudaMalloc(&out, (size) * sizeof(int));                                                          \
  kernel<<<grid, dim3(x, y)>>>(out, table, n, m)
#endif

inline __device__ int least(int left, int right) { return left < right ? left : right; }
