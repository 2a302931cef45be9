// RUN: %verify --checks=cuda-*-race,cuda-warp-mask,cuda-uninitialized-shared %s
#include "common.h"
#include <curand_kernel.h>

#define T threadIdx.x

__global__ void keepsLargest(const int *in, int *most, int *each) {
  if (*most < in[INDEX(x)])
    *most = in[INDEX(x)]; // warning: one thread writes
  if (each[INDEX(x)] < in[INDEX(x)])
    each[INDEX(x)] = in[INDEX(x)]; // quiet: holds
}

__global__ void claims(const int *in, int *slots, int *own, int n) {
  for (int k = 0; k < n; ++k) {
    if (slots[k] == 0) {
      slots[k] = T + 1; // warning: one thread writes
      break;
    }
  }
  for (int k = 0; k < n; ++k) {
    if (in[k] == 0) {
      own[INDEX(x)] = k; // quiet: holds
      break;
    }
  }
}

__global__ void notesFirst(const int *in, int *first, int n) {
  for (int k = 0; k < n; ++k) {
    if (in[k * 128 + INDEX(x)] < 0) {
      *first = INDEX(x); // warning: one thread writes
      break;
    }
  }
}

__global__ void clearsAndRaises(const float *in, volatile int *flag, volatile int *raised) {
  if (INDEX(x) == 0)
    *flag = 0;
  __syncthreads();
  if (in[INDEX(x)] > 1e9f) {
    *flag = 1;   // warning: one of another block
    *raised = 1; // quiet: volatile-access
  }
}

__global__ void shuffleBetween(int *out) {
  __shared__ int early[32], late[32];
  early[T] = late[T] = out[T];
  int sum = __shfl_xor_sync(~0u, out[T], 1);
  sum += early[31 - T]; // advice: while another writes it // note: '__syncwarp()'
  __syncwarp();
  out[T] = sum + late[31 - T]; // quiet: holds
}

__global__ void copies(int *tight, int *roomy, const int *in) {
  memcpy(tight + T, in + T, 6);     // error: while another writes it
  memcpy(roomy + 2 * T, in + T, 6); // quiet: holds
}

__global__ void generators(curandState *one, curandStateMtgp32 *all, curandStateMtgp32 *each) {
  curand_init(1, INDEX(x), 0, one); // error: one thread
  curand(all);                      // error: one of another block
  curand(each + blockIdx.x);        // quiet: holds
}

__global__ void aggregates(const int *in, int *count, int *out) {
  int base = 0;
  if (in[T] > 0) {
    unsigned active = __activemask();
    int leader = __ffs(active) - 1;
    if (T % 32 == leader)
      base = atomicAdd(count, __popc(active));
    base = __shfl_sync(active, base, leader); // quiet
    base += __shfl_sync(~0u, base, leader);   // warning: names a lane that does not arrive
  }
  out[T] = base;
}

__global__ void firstLaneLeads(const int *in, int *count, int *out) {
  if (in[T] <= 0)
    return;
  int base = T % 32 == 0 ? atomicAdd(count, 1) : 0;
  out[__shfl_sync(~0u, base, 0)] = 1; // warning: reads from a lane that takes no part
}

__global__ void wholeWarpsLeave(const int *in, int *out) {
  if (in[T / 32] > 0)
    out[T] = __shfl_sync(~0u, in[T], 0); // quiet
  out[T] += 1;
}

template <int Lanes, bool IsDropped> __device__ float total(float *partial, float value) {
  if (T % 32 == 0)
    partial[T / 32] = value;
  __syncthreads();
  if (IsDropped) {
    value = partial[T % 32]; // quiet: dropped-value
    value = T % 32 < 2 ? value : 0;
  } else if (Lanes == 2) {
    value = T % 32 < Lanes ? partial[T % 32] : 0; // quiet: holds
  } else {
    value = T % 32 < Lanes ? partial[T % 32] : 0; // error: read before any thread has written it
  }
  for (int step = 16; step > 0; step /= 2)
    value += __shfl_down_sync(~0u, value, step);
  return value;
}
template <int Lanes, bool IsDropped> __global__ void sums(float *out, const float *in) {
  __shared__ float partial[32];
  if (float sum = total<Lanes, IsDropped>(partial, in[T]); T == 0)
    *out = sum;
}

__global__ void accumulates(float *out, int rounds) {
  __shared__ float fresh[64], zeroed[64];
  zeroed[T] = 0;
  for (int round = 0; round < rounds; ++round) {
    fresh[T] += out[T];  // warning: before any thread has written it
    zeroed[T] += out[T]; // quiet
  }
  out[T] = fresh[T] + zeroed[T];
}

void run(int *a, int *b, int *c, float *x, float *y, int n, curandState *s, curandStateMtgp32 *m,
         curandStateMtgp32 *e) {
  keepsLargest<<<2, 64>>>(a, b, c);
  claims<<<2, 64>>>(a, b, c, n);
  notesFirst<<<2, 64>>>(a, b, n);
  clearsAndRaises<<<2, 64>>>(x, a, b);
  shuffleBetween<<<1, 32>>>(a);
  copies<<<1, 32>>>(a, b, c);
  generators<<<2, 64>>>(s, m, e);
  aggregates<<<1, 64>>>(a, b, c);
  firstLaneLeads<<<1, 64>>>(a, b, c);
  wholeWarpsLeave<<<1, 64>>>(a, b);
  sums<2, false><<<1, 64>>>(x, y);
  sums<4, false><<<1, 64>>>(x, y);
  sums<32, true><<<1, 64>>>(x, y);
  accumulates<<<1, 64>>>(x, n);
}
