// RUN: %verify --checks=cuda-inline-asm --arch=sm_90 %s
#include "ptx.h"

KERNEL(loads, 1, 64) {
  __shared__ int tile[64];
  tile[T] = n; // note: is written here
  __syncthreads();
  asm("ld.shared.b32 %0, [%1];" : "=r"(n) : AT(tile[63 - T])); // warning: may move this 'ld.shared.b32'
  asm volatile("ld.shared.b32 %0, [%1];" : "=r"(n) : AT(tile[63 - T]));    // quiet
  asm("ld.shared.b32 %0, [%1];" : "=r"(n) : AT(tile[63 - T]) : "memory"); // quiet: holds
  asm("ld.global.nc.b32 %0, [%1];" : "=r"(n) : "l"(data)); // quiet: unknown nothing in sight writes
  asm("add.s32 %0, %0, 1;" : "+r"(n));                     // quiet
}
KERNEL(effects, 1, 64) {
  asm("atom.global.add.s32 %0, [%1], 1;" : "=r"(n) : "l"(data)); // warning: may drop or merge
  asm volatile("atom.global.add.s32 %0, [%1], 1;" : "=r"(n) : "l"(data)); // quiet
  // With no output it is volatile by itself.
  asm("red.global.add.s32 [%0], 1;" ::"l"(data)); // quiet
}
KERNEL(clocks, 1, 32) {
  asm("mov.u32 %0, %%clock;" : "=r"(n));          // warning: this reading of the clock
  asm volatile("mov.u32 %0, %%clock;" : "=r"(n)); // quiet
  asm("mov.u32 %0, %%laneid;" : "=r"(n));         // quiet
}
KERNEL(barrierWithoutClobber, 1, 64) {
  __shared__ int tile[64];
  tile[T] = n;
  asm volatile("bar.sync 1, 64;"); // advice: may move an access to the other side
  data[T] = tile[63 - T];          // note: must stay on this side
}
KERNEL(barrierWithClobber, 1, 64) {
  __shared__ int tile[64];
  tile[T] = n;
  asm volatile("bar.sync 1, 64;" ::: "memory"); // quiet: holds
  data[T] = tile[63 - T];
}
KERNEL(waitBeforeBlockBarrier, 1, 64) {
  __shared__ int tile[64];
  COPY(tile[T], data + T);
  asm volatile("cp.async.wait_all;"); // quiet
  __syncthreads();
  data[T] = tile[63 - T];
}
KERNEL(pollsThenWrites, 1, 1) {
  do
    asm volatile("ld.volatile.global.s32 %0, [%1];" : "=r"(n) : "l"(data)); // quiet
  while (n != -1);
  *data = 0;
}
KERNEL(inPlace, 1, 64) {
  for (int i = T; i < n; i += 64) {
    int value;
    asm("ld.global.cs.b32 %0, [%1];" : "=r"(value) : "l"(data + i)); // quiet
    data[i] = 2 * value;
  }
}
