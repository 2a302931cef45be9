// RUN: %verify --checks=cuda-missing-fence --arch=sm_90a %s
#include <cooperative_groups.h>

#include "ptx.h"

__device__ unsigned tickets;
__device__ int total;

#define LAST_BLOCK_SUMS(ticket)                                                                    \
  if (T == 0 && (ticket) == gridDim.x - 1)                                                         \
    for (int block = 0; block < gridDim.x; ++block)                                                \
      total += data[block]

KERNEL(fenced, 4, 1) {
  data[blockIdx.x] = n;
  __threadfence();
  LAST_BLOCK_SUMS(atomicAdd(&tickets, 1)); // quiet
}
KERNEL(unfenced, 4, 1) {
  data[blockIdx.x] = n;                    // note: writes it here
  LAST_BLOCK_SUMS(atomicAdd(&tickets, 1)); // warning: may see this signal before the write
}
KERNEL(narrowFence, 4, 1) {
  data[blockIdx.x] = n;
  __threadfence_block();                   // note: does not reach other blocks
  LAST_BLOCK_SUMS(atomicAdd(&tickets, 1)); // warning: may see this signal before the write
}
KERNEL(fenceBeforeWrite, 4, 1) {
  __threadfence();
  data[blockIdx.x] = n;
  LAST_BLOCK_SUMS(atomicAdd(&tickets, 1)); // warning: may see this signal before the write
}
KERNEL(lanesNotAwaited, 4, 8) {
  if (T == 7)
    data[blockIdx.x] = n;
  __threadfence();
  LAST_BLOCK_SUMS(atomicAdd(&tickets, 1)); // advice: does not wait // note: both are in one warp
}
KERNEL(lanesAwaited, 4, 8) {
  if (T == 7)
    data[blockIdx.x] = n;
  __threadfence();
  __syncwarp(0xff);
  LAST_BLOCK_SUMS(atomicAdd(&tickets, 1)); // quiet
}
KERNEL(releases, 4, 1) {
  data[blockIdx.x] = n;
  unsigned ticket;
  asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;" : "=r"(ticket) : "l"(&tickets) : "memory");
  LAST_BLOCK_SUMS(ticket); // quiet
}
KERNEL(resetsTickets, 4, 1) {
  data[blockIdx.x] = n;
  __threadfence();
  if (atomicAdd(&tickets, 1) == 3) {
    data[0] += data[1] + data[2] + data[3];
    tickets = 0; // quiet
  }
}
KERNEL(gridBarrier, 4, 1) {
  data[blockIdx.x] = n;
  const unsigned ticket = atomicAdd(&tickets, 1); // quiet
  cooperative_groups::this_grid().sync();
  LAST_BLOCK_SUMS(ticket);
}
KERNEL(otherCounterComesFirst, 4, 1) {
  data[blockIdx.x] = n;
  atomicAdd(&total, 1); // quiet
  __threadfence();
  LAST_BLOCK_SUMS(atomicAdd(&tickets, 1));
}
KERNEL(sharesOutWork, 4, 32) {
  const unsigned item = atomicAdd(&tickets, 1); // quiet
  if (item < n)
    data[item] += 1;
}
KERNEL(onlyCounts, 4, 32) {
  data[blockIdx.x * 32 + T] = n;
  atomicAdd(&tickets, 1); // quiet
}

#define SEND if (blockIdx.x == 0) data[T] = n
#define RAISE if (blockIdx.x == 0 && T == 0) atomicExch(&tickets, 1)
#define POLL if (blockIdx.x == 1) while (atomicAdd(&tickets, 0) == 0)
#define RECEIVE if (blockIdx.x == 1) atomicAdd(&total, data[T])
KERNEL(flag, 2, 64) {
  SEND;
  __threadfence();
  __syncthreads();
  RAISE; // quiet
  POLL;
  __threadfence();
  RECEIVE; // quiet
}
KERNEL(flagWithoutBarrier, 2, 64) {
  SEND;
  __threadfence();
  RAISE; // warning: does not wait for the other threads' writes
  POLL;
  __threadfence();
  RECEIVE;
}
KERNEL(flagWithoutAcquire, 2, 64) {
  SEND;
  __threadfence();
  __syncthreads();
  RAISE;
  POLL;
  RECEIVE; // advice: may be read before the signal
}

KERNEL(ticketChoosesPlace, 4, 1) {
  const unsigned place = atomicAdd(&tickets, 1) * 2;
  while (place > 0 && atomicAdd(data + place - 2, 0) == 0)
    ;
  __threadfence();
  data[place + 1] = place > 0 ? data[place - 1] + 1 : 0;
  atomicExch(data + place, 1); // advice: may see this signal before the write
}
__device__ int lock, count;
KERNEL(unlockPublishes, 4, 1) {
  data[blockIdx.x] = n;
  while (atomicCAS(&lock, 0, 1) != 0) // quiet
    ;
  __threadfence();
  if (++count == 4)
    total = data[0] + data[3];
  __threadfence();
  atomicExch(&lock, 0); // quiet
}

#define FILL __shared__ __align__(128) int tile[64]; tile[T] = n
#define SAVE if (T == 0) STORE_BULK(data, tile[0], 256)
KERNEL(proxyFence, 1, 64) {
  FILL;
  PTX("fence.proxy.async;");
  __syncthreads();
  SAVE; // quiet
}
KERNEL(proxyFenceOfIssuer, 1, 64) {
  FILL;
  __syncthreads();
  if (T == 0)
    PTX("fence.proxy.async.shared::cta;");
  SAVE; // quiet
}
KERNEL(noProxyFence, 1, 64) {
  FILL; // note: no proxy fence follows
  __threadfence();
  __syncthreads();
  SAVE; // warning: a bulk copy may not see what threads have written to 'tile'
}

KERNEL(matrixFence, 1, 128) {
  __shared__ __align__(128) int tile[64];
  float sum = 0;
  PTX("wgmma.fence.sync.aligned;");
  MULTIPLY(sum, tile); // quiet
}
KERNEL(noMatrixFence, 1, 128) {
  __shared__ __align__(128) int tile[64];
  float sum = 0;
  MULTIPLY(sum, tile); // warning: may use its registers before they have been written
}

#define DECLARE __shared__ __align__(16) int tile[64]; __shared__ uint64_t barrier
#define FETCH EXPECT(barrier, 256); LOAD_BULK(tile[0], data, 256, barrier); WAIT(barrier, 0)
KERNEL(showsBarrier, 1, 1) {
  DECLARE;
  INIT(barrier, 1); // quiet
  PTX("fence.mbarrier_init.release.cluster;");
  FETCH;
}
KERNEL(hidesBarrier, 1, 1) {
  DECLARE;
  INIT(barrier, 1); // advice: no fence shows this initialisation
  FETCH;
}
KERNEL(barrierOfThreadsAlone, 1, 1) {
  DECLARE;
  INIT(barrier, 1); // quiet
  ARRIVE(barrier);
}
