// RUN: %verify --checks=cuda-barrier-misuse --arch=sm_90 %s
#include "ptx.h"

#define BARRIER(name, count)                                                                       \
  __shared__ uint64_t name;                                                                        \
  if (T == 0)                                                                                      \
    INIT(name, count);                                                                             \
  __syncthreads()

KERNEL(everyoneArrives, 1, 64) {
  BARRIER(barrier, 64);
  ARRIVE(barrier);
  WAIT(barrier, 0); // quiet
}
KERNEL(oneTooMany, 1, 64) {
  BARRIER(barrier, 65); // note: for 65 in each phase
  ARRIVE(barrier);
  WAIT(barrier, 0); // error: phase 0 of 'barrier' needs 65 arrivals, and gets 64
}
KERNEL(tooFew, 1, 64) {
  BARRIER(barrier, 32);
  ARRIVE(barrier); // warning: needs 32 arrivals, and may get this one on top
  WAIT(barrier, 0);
}
KERNEL(countOfBlock, 1, 96) {
  BARRIER(barrier, blockDim.x);
  for (int round = 0; round < n; ++round) {
    ARRIVE(barrier);
    WAIT(barrier, round & 1); // quiet
  }
}
KERNEL(stuckParity, 1, 64) {
  BARRIER(barrier, 64);
  for (int round = 0; round < 4; ++round) {
    ARRIVE(barrier);
    WAIT(barrier, 0); // warning: this wait for parity 0 passes before phase 1
  }
}
KERNEL(notPublished, 1, 64) {
  __shared__ uint64_t barrier;
  if (T == 0)
    INIT(barrier, 64);
  ARRIVE(barrier); // error: with nothing to order that after its initialisation
}
KERNEL(neverInitialised, 1, 32) {
  __shared__ uint64_t barrier;
  ARRIVE(barrier); // error: never initialised
}

#define FETCH(expected, sent)                                                                      \
  __shared__ __align__(16) int tile[128];                                                          \
  BARRIER(barrier, 1);                                                                             \
  if (T == 0) {                                                                                    \
    EXPECT(barrier, expected);                                                                     \
    LOAD_BULK(tile[0], data, sent, barrier);                                                       \
  }
KERNEL(bytesAgree, 1, 64) {
  FETCH(512, 512)
  WAIT(barrier, 0); // quiet
}
KERNEL(elementsForBytes, 1, 64) {
  FETCH(512, 128)
  WAIT(barrier, 0); // error: expects 512 bytes, and gets 128
}
KERNEL(bytesOfAnInput, 1, 64) {
  FETCH(n * 16, n * 16)
  WAIT(barrier, 0); // quiet
}
KERNEL(bytesOfData, 1, 64) {
  FETCH(data[0], 512)
  WAIT(barrier, 0); // quiet: unknown data or unseen code decides
}

// One warp produces and two consume, each in its own loop over three stages.
#define RING(consumers)                                                                            \
  __shared__ uint64_t full[3], empty[3];                                                           \
  __shared__ __align__(16) int tiles[3][64];                                                       \
  for (int stage = 0; stage < 3 && T == 0; ++stage) {                                              \
    INIT(full[stage], 1);                                                                          \
    INIT(empty[stage], consumers);                                                                 \
  }                                                                                                \
  __syncthreads();                                                                                 \
  int stage = 0, parity = 0
#define STEP if (++stage == 3) stage = 0, parity ^= 1
#define FILL EXPECT(full[stage], 256); LOAD_BULK(tiles[stage][0], data + k * 64, 256, full[stage])
#define CONSUME                                                                                    \
  for (int k = 0; k < 100 && T >= 32; ++k) {                                                       \
    WAIT(full[stage], parity);                                                                     \
    data[T] += tiles[stage][T - 32];                                                               \
    ARRIVE(empty[stage]);                                                                          \
    STEP;                                                                                          \
  }
KERNEL(ring, 1, 96) {
  RING(64);
  for (int k = 0; k < 100 && T == 0; ++k) {
    WAIT(empty[stage], parity ^ 1); // quiet
    FILL;
    STEP;
  }
  CONSUME // quiet
}
KERNEL(ringCountsProducer, 1, 96) {
  RING(65);
  for (int k = 0; k < 100 && T == 0; ++k) {
    WAIT(empty[stage], parity ^ 1); // error: needs 65 arrivals, and gets 64 // note: iteration 3
    FILL;
    STEP;
  }
  CONSUME
}
KERNEL(ringStartsFull, 1, 96) {
  RING(64);
  for (int k = 0; k < 100 && T == 0; ++k) {
    WAIT(empty[stage], parity); // error: at byte 0 of 'empty' needs 64 arrivals, and gets 0
    FILL;
    STEP;
  }
  CONSUME
}

KERNEL(teams, 1, 128) {
  PTX("bar.sync %0, 64;", "r"(1 + T / 64)); // quiet
}
KERNEL(handOver, 1, 64) {
  if (T < 32)
    PTX("bar.arrive 1, 64;"); // quiet
  else
    PTX("bar.sync 1, 64;"); // quiet
}
KERNEL(teamsShareOne, 1, 128) {
  PTX("bar.sync 1, 64;"); // warning: needs 64 arrivals, and may get this one on top
}
KERNEL(othersHaveLeft, 1, 128) {
  if (T >= 64)
    return;
  PTX("bar.sync 1, 128;"); // error: phase 0 of barrier 1 needs 128 arrivals, and gets 64
}
KERNEL(lanesHaveLeft, 1, 64) {
  if (T >= 50)
    return;
  PTX("bar.sync 1, 64;"); // quiet
}
KERNEL(notWholeWarps, 1, 48) {
  PTX("bar.sync 1, 48;"); // error: barrier 1 cannot count 48
}
KERNEL(countsDiffer, 1, 96) {
  if (T < 32)
    PTX("bar.arrive 1, 96;");
  else
    PTX("bar.sync 1, 64;"); // error: is given 64 threads here, and 96 by others
}
KERNEL(aligned, 1, 32) {
  if (T % 2 == 0)
    PTX("bar.sync 1, 32;"); // error: only part of a warp
  __syncthreads();
}
KERNEL(unaligned, 1, 32) {
  if (T % 2 == 0)
    PTX("barrier.sync 1, 32;"); // quiet
  else
    PTX("barrier.sync 1, 32;"); // quiet
}

KERNEL(triesOnce, 1, 32) {
  BARRIER(barrier, 33);
  ARRIVE(barrier);
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0;" // quiet
               "selp.s32 %0, 1, 0, p; }" : "=r"(data[T]) : AT(barrier));
}
__device__ void helper(uint64_t *);
KERNEL(unseenArrival, 1, 32) {
  BARRIER(barrier, 33);
  ARRIVE(barrier);
  helper(&barrier);
  WAIT(barrier, 0); // quiet: unknown
}
__global__ void notLaunched() {
  BARRIER(barrier, 96);
  ARRIVE(barrier);
  WAIT(barrier, 0); // quiet: unknown the block is out of sight
}
KERNEL(lanesHaveLeftUnaligned, 1, 64) {
  if (T >= 50)
    return;
  PTX("barrier.sync 1, 64;"); // quiet
}
// A phase cannot end without the second warp's bytes, so that warp's waits are not overtaken.
KERNEL(otherWarpCopies, 1, 96) {
  __shared__ __align__(16) int tile[64];
  BARRIER(full, 1);
  BARRIER(empty, 1);
  for (int k = 0; k < 4 && T == 0; ++k) {
    EXPECT(full, 256);
    WAIT(full, k & 1);
    ARRIVE(empty);
  }
  for (int k = 0; k < 4 && T == 32; ++k) {
    WAIT(empty, ~k & 1); // quiet
    LOAD_BULK(tile[0], data, 256, full);
  }
}
