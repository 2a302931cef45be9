// Instructions as macros, so that each finding is on the line of its case.
#pragma once

#include <cstdint>

#define T threadIdx.x
#define AT(place) "r"(static_cast<uint32_t>(__cvta_generic_to_shared(&(place))))
#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")

#define INIT(barrier, count) PTX("mbarrier.init.shared.b64 [%0], %1;", AT(barrier), "r"(count))
#define ARRIVE(barrier) PTX("mbarrier.arrive.shared.b64 _, [%0];", AT(barrier))
#define EXPECT(barrier, bytes)                                                                     \
  PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", AT(barrier), "r"(bytes))
#define WAIT(barrier, parity)                                                                      \
  PTX("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }",  \
      AT(barrier), "r"(parity))

#define COPY(to, from) PTX("cp.async.ca.shared.global [%0], [%1], 4;", AT(to), "l"(from))
#define LOAD_BULK(to, from, bytes, barrier)                                                        \
  PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",   \
      AT(to), "l"(from), "r"(bytes), AT(barrier))
#define STORE_BULK(to, from, bytes)                                                                \
  PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;", "l"(to), AT(from), "r"(bytes))
#define MULTIPLY(sum, tile)                                                                        \
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%0,%0,%0}, %1, %1, 1,1,1,0,0;" \
               : "+f"(sum)                                                                         \
               : "l"((__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | 1ull << 62))

#define KERNEL(name, grid, block)                                                                  \
  __global__ void name(int *, int);                                                                \
  void launch_##name(int *data, int n) { name<<<grid, block>>>(data, n); }                         \
  __global__ void name(int *data, int n)
#define CLUSTER_KERNEL(name, block)                                                                \
  __global__ void __cluster_dims__(2, 1, 1) name(int *, int);                                      \
  void launch_##name(int *data, int n) { name<<<2, block>>>(data, n); }                            \
  __global__ void __cluster_dims__(2, 1, 1) name(int *data, int n)
