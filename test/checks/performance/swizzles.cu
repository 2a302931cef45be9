// RUN: %verify --checks=cuda-bank-conflict --arch=sm_90 %s
#include "ptx.h"

#define LOAD_ROWS(count, registers, place)                                                         \
  asm volatile("ldmatrix.sync.aligned.m8n8." count ".shared.b16 " registers ", [%1];" : "=r"(n) : AT(place))

KERNEL(flat, 1, 32) {
  __shared__ __align__(16) short tile[16 * 64]; // note: kept at 'i ^ ((i >> 3) & 56)'
  LOAD_ROWS("x4", "{%0,%0,%0,%0}", tile[T % 16 * 64 + T / 16 * 8]); // advice: takes 32 wavefronts a warp where 4
}
KERNEL(swizzled, 1, 32) {
  __shared__ __align__(16) short tile[16 * 64];
  const int i = T % 16 * 64 + T / 16 * 8;
  LOAD_ROWS("x4", "{%0,%0,%0,%0}", tile[i ^ ((i >> 3) & 56)]); // quiet
}
KERNEL(rows, 1, 32) {
  __shared__ __align__(16) short tile[16][64]; // note: with rows of 72 elements
  PTX("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1,%1};", AT(tile[T % 16][0]), "r"(n)); // advice: takes 16 wavefronts a warp where 2
}
KERNEL(otherLanesAreNotUsed, 1, 32) {
  __shared__ __align__(16) short tile[32 * 64];
  LOAD_ROWS("x1", "{%0}", tile[T < 8 ? T * 8 : T * 64]); // quiet
}
KERNEL(copies, 1, 32) {
  __shared__ __align__(16) int a[32][32], b[32][32], c[32];
  COPY(a[T][0], data + T); // advice: takes 32 wavefronts a warp where 1
  PTX("cp.async.cg.shared.global [%0], [%1], 16;", AT(b[T][0]), "l"(data + T * 4)); // quiet
  COPY(c[T], data + T); // quiet
}
