// RUN: %verify --checks=cuda-global-race %s
#include "common.h"
#include <cooperative_groups.h>
#include <curand_kernel.h>

__global__ void counters(const int *in, int *sum, int *safe, int *flag, int *perBlock) {
  int i = INDEX(x);
  *sum += in[i];          // error: while another reads it
  atomicAdd(safe, in[i]); // quiet: holds
  if (in[i] < 0 && !*flag)
    *flag = 1; // quiet: raised-flag
  if (threadIdx.x == 0)
    perBlock[blockIdx.x] += 1; // quiet: holds
}

__global__ void smooth(float *out, const float *in) {
  int i = INDEX(x);
  out[i] = in[i + 1]; // error: while another reads it
}
__global__ void smoothApart(float *out, const float *in) { out[INDEX(x)] = in[INDEX(x) + 1]; } // quiet: holds

__global__ void acrossBlocks(int *data, int *out) {
  data[INDEX(x)] = 1;
  __syncthreads();
  out[INDEX(x)] = data[INDEX(x) ^ 1];  // quiet: holds
  out[INDEX(x)] = data[INDEX(x) ^ 64]; // error: while one of another block writes it
  cooperative_groups::this_grid().sync();
  data[INDEX(x) ^ 64] = 2; // quiet: holds
}

__global__ void scopes(int *all, int *own) {
  atomicAdd_block(all, 1);              // error: holds only within a block
  atomicAdd_block(own + blockIdx.x, 1); // quiet: holds
}

__global__ void graph(const int *starts, const int *edges, int *degree, int *seen, int *ranks, int *own) {
  int v = INDEX(x);
  for (int e = starts[v]; e < starts[v + 1]; ++e) {
    degree[edges[e]]++; // warning: two threads can share
    seen[edges[e]] = 1; // quiet: unknown loaded indices
    own[e] += 1;        // quiet: own-range
  }
  ranks[edges[v]] += 1; // advice: two threads may share
}

__global__ void relax(const int *starts, const int *edges, int *a, int *b, int *c, int *parent, int *changed) {
  int v = INDEX(x);
  for (int e = starts[v]; e < starts[v + 1]; ++e) {
    int to = edges[e];
    if (a[to] > v)
      a[to] = v; // warning: two threads can share
    if (b[to] > v) {
      atomicMin(&b[to], v); // advice: while another reads it
      *changed = 1;
    }
    if (c[to] > v) {
      atomicMin(&c[to], v); // warning: while another reads it
      parent[to] = v;
    }
  }
}

// The ticket reaches the block's other threads through shared memory.
__global__ void lastBlock(int *parts, unsigned *tickets, int *out) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    ticket = atomicInc(tickets, gridDim.x);
  }
  __syncthreads();
  if (ticket == gridDim.x - 1)
    out[threadIdx.x] = parts[threadIdx.x]; // quiet: unknown two threads meet
}

__global__ void locked(int *lock, int *sum) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *sum += 1; // quiet: memory-protocol
  atomicExch(lock, 0);
}

__global__ void strided(float *out, int rowStride, int columnStride) {
  out[blockIdx.x * rowStride + threadIdx.x * columnStride] += 1; // quiet: unknown sizes that the callers may rule out
}

__global__ void clamped(float *data) {
  float value = data[min(threadIdx.x, 49u)];
  if (threadIdx.x < 50)
    data[threadIdx.x] = value * 2; // quiet: clamped-read
}

__global__ void dice(curandState *shared, curandState *own, float *out) {
  out[INDEX(x)] = curand_uniform(shared);          // error: while another reads it
  out[INDEX(x)] += curand_uniform(own + INDEX(x)); // quiet: holds
}

__global__ void oneAxis(float *out) { out[threadIdx.x] += 1; } // quiet: unknown two threads meet

void run(int *a, int *b, int *c, int *d, int *e, int *f, int *g, float *x, float *y, int m, int n,
         curandState *s, curandState *t, dim3 grid, dim3 block) {
  counters<<<2, 64>>>(a, b, c, d, e);
  smooth<<<2, 64>>>(x, x);
  smoothApart<<<2, 64>>>(x, y);
  acrossBlocks<<<2, 64>>>(a, b);
  scopes<<<2, 64>>>(a, b);
  graph<<<2, 64>>>(a, b, c, d, e, f);
  relax<<<2, 64>>>(a, b, c, d, e, f, g);
  lastBlock<<<2, 64>>>(a, (unsigned *)b, c);
  locked<<<2, 64>>>(a, b);
  strided<<<2, 64>>>(x, m, n);
  clamped<<<1, 64>>>(x);
  dice<<<2, 64>>>(s, t, x);
  oneAxis<<<grid, block>>>(x);
}

__global__ void laneNumbers(unsigned *out) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[INDEX(x)] = lane; // quiet: unknown no launch is in sight
}

__global__ void leaders(const int *in, int *all, int *perWarp) {
  if (in[INDEX(x)] > 0 && cooperative_groups::coalesced_threads().thread_rank() == 0) {
    *all += 1;                   // warning: while another reads it
    perWarp[INDEX(x) / 32] += 1; // quiet: one-leader
  }
}
void runLeaders(int *in, int *all, int *perWarp) { leaders<<<2, 64>>>(in, all, perWarp); }

__global__ void meetsInAssembly(int *arrived, float *parts, float *out) {
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    asm volatile("red.release.gpu.global.add.s32 [%0], 1;" ::"l"(arrived));
    for (int seen = 0; seen != gridDim.x;)
      asm volatile("ld.acquire.gpu.global.b32 %0, [%1];" : "=r"(seen) : "l"(arrived));
  }
  __syncthreads();
  out[INDEX(x)] = parts[1 - blockIdx.x]; // quiet: memory-protocol
}
void runMeeting(int *arrived, float *parts, float *out) { meetsInAssembly<<<2, 32>>>(arrived, parts, out); }

__global__ void searches(const int *keys, int *found, int *slot, int key) {
  if (keys[threadIdx.x] == key)
    *found = threadIdx.x; // quiet: search-hit
  if (keys[threadIdx.x] <= key && keys[threadIdx.x + 1] > key)
    *slot = threadIdx.x; // quiet: search-hit
}
void runSearches(int *keys, int *found, int *slot, int key) { searches<<<1, 64>>>(keys, found, slot, key); }

// Data that multiplies, masks or bounds an index is not zero for that.
__global__ void loadedShape(float *a, float *b, float *c, const int *shape) {
  a[threadIdx.y * shape[0] + threadIdx.x] += 1; // quiet: unknown not followed
  const int i = threadIdx.y * 32 + threadIdx.x;
  b[i & shape[1]] += 1;     // quiet: unknown not followed
  c[min(i, shape[2])] += 1; // quiet: unknown not followed
}
void runLoadedShape(float *a, float *b, float *c, int *shape) {
  loadedShape<<<1, dim3(32, 4)>>>(a, b, c, shape);
}

// A fence and a ticket order what comes before them against what comes after, and nothing else.
__global__ void fenced(int *early, int *parts, int *late, unsigned *count) {
  if (threadIdx.x != 0)
    return;
  *early += 1; // error: while one of another block
  parts[blockIdx.x] = 1;
  __threadfence();
  if (atomicAdd(count, 1) == 1)
    parts[2] = 1;
  *late += parts[1 - blockIdx.x]; // error: while one of another block // quiet: memory-protocol
}
void runFenced(int *a, int *b, int *c, unsigned *count) { fenced<<<2, 32>>>(a, b, c, count); }

__global__ void nobodyLooks(int *parts, int *out, unsigned *count) {
  parts[blockIdx.x] = 1;
  __threadfence();
  atomicAdd(count, 1);
  out[blockIdx.x] = parts[1 - blockIdx.x]; // error: while one of another block
}
void runNobodyLooks(int *parts, int *out, unsigned *count) { nobodyLooks<<<2, 1>>>(parts, out, count); }

__global__ void sparseRows(float *dense, int width, const int *starts, const int *columns) {
  const int row = blockIdx.x;
  for (int n = starts[row] + threadIdx.x; n < starts[row + 1]; n += 32)
    dense[row * width + columns[n]] += 1; // advice: 'dense[row * width + columns[n]]'
}
void runSparseRows(float *dense, int width, const int *starts, const int *columns) {
  sparseRows<<<4, 32>>>(dense, width, starts, columns);
}

__device__ int mutex;
#define LOCK while (atomicCAS(&mutex, 0, 1) != 0)
__global__ void eachLocks(int *sum) {
  LOCK;
  __threadfence();
  *sum += 1; // quiet: memory-protocol
  __threadfence();
  atomicExch(&mutex, 0);
}
__global__ void leaderLocks(int *sum) {
  if (threadIdx.x == 0)
    LOCK;
  __syncthreads();
  *sum += 1; // error: while another reads it
  __syncthreads();
  if (threadIdx.x == 0)
    atomicExch(&mutex, 0);
}
void runLocks(int *sum) {
  eachLocks<<<2, 64>>>(sum);
  leaderLocks<<<2, 64>>>(sum);
}

struct Body {
  float position, mass, force;
};
__global__ void usesOtherFields(Body *bodies) {
  float force = 0;
  for (int k = 0; k < 64; ++k) {
    const Body other = bodies[k];
    force += other.mass * other.position;
  }
  bodies[threadIdx.x].force = force; // quiet
}
__global__ void usesWrittenField(Body *bodies) {
  float force = 0;
  for (int k = 0; k < 64; ++k) {
    const Body other = bodies[k];
    force += other.mass * other.force;
  }
  bodies[threadIdx.x].force = force; // error: while another reads it
}
__global__ void leavesUnrolledLoop(Body *bodies, int count) {
  float force = 0;
  for (int k = 0; k < 4000; ++k) {
    const Body other = bodies[k];
    force += other.mass;
    if (k > 2 && k > count)
      break;
  }
  bodies[threadIdx.x].force = force; // quiet
}
void runBodies(Body *bodies, int count) {
  leavesUnrolledLoop<<<1, 64>>>(bodies, count);
  usesOtherFields<<<1, 64>>>(bodies);
  usesWrittenField<<<1, 64>>>(bodies);
}
