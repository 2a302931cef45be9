// What inline PTX computes.
// RUN: warplint --dump-trace --block=64 %s | grep 'write\|atomic' | FileCheck %s
// RUN: warplint --format=json %s | FileCheck %s --check-prefix=GAP

__global__ void values(char *out) {
  unsigned x;
  asm("mov.u32 %0, %%laneid;" : "=r"(x));
  out[x] = 0; // CHECK: at threadIdx.x % 32{{$}}
  asm("{ .reg .u32 t<2>; mov.u32 t0, 5; { .reg .u32 t0; mov.u32 t0, 9; } mad.lo.u32 %0, t0, 3, 0x10; }" : "=r"(x));
  out[x] = 0; // CHECK-NEXT: at 31{{$}}
  asm("{ .reg .pred p; mov.u32 %0, 1; setp.lt.u32 p, %1, 8; @p bra done; mov.u32 %0, 2; done: }" : "=r"(x) : "r"(3));
  out[x] = 0; // CHECK-NEXT: at 1{{$}}
  asm("/* ; */ add.u32 %0, %0, -1; // add.u32 %0, %0, 7;\n" : "+r"(x));
  out[x] = 0; // CHECK-NEXT: at 0{{$}}
  asm("shl.b32 %0, 1, %1;" : "=r"(x) : "r"(40));
  out[x] = 0; // CHECK-NEXT: at unknown
  asm("{ .reg .pred p; mov.u32 %0, 0; again: add.u32 %0, %0, 1; setp.lt.u32 p, %0, 9; @p bra again; }" : "=r"(x));
  out[x] = 0; // CHECK-NEXT: at unknown
}

__global__ void accesses(int *out) {
  asm volatile("st.global.v2.b32 [%0 + 8], {%1, %1};" ::"l"(out), "r"(1)); // CHECK: write 8 bytes {{.*}} at 8
  asm volatile("red.global.add.u32 [%0], 1;" ::"l"(out)); // CHECK-NEXT: atomic{{.*}} 4 bytes {{.*}} at 0
}

// GAP: 'tcgen05.fence::before_thread_sync' has no model
__global__ void unmodelled() { asm volatile("tcgen05.fence::before_thread_sync;"); }
