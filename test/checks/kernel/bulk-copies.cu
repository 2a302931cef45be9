// Instructions in PTX have the bounds and the alignment of any access.
// RUN: %verify --checks=cuda-out-of-bounds,cuda-misaligned-access --arch=sm_90 %s
#include "ptx.h"

KERNEL(bulk, 1, 1) {
  __shared__ __align__(16) int tile[64];
  __shared__ uint64_t barrier;
  LOAD_BULK(tile[0], data, 256, barrier); // quiet
  LOAD_BULK(tile[4], data, 256, barrier); // error: past the end
  LOAD_BULK(tile[2], data, 16, barrier);  // error: not a multiple of 16
  LOAD_BULK(tile[0], data, 24, barrier);  // error: has 24 bytes
  STORE_BULK(data, tile[32], 128);        // quiet
}
KERNEL(single, 1, 64) {
  __shared__ __align__(16) int tile[64];
  COPY(tile[T], data);     // quiet
  COPY(tile[T + 1], data); // error: past the end
  PTX("st.shared.v2.b32 [%0 + 4], {%1, %1};", AT(tile[0]), "r"(n)); // error: not a multiple of 8
  PTX("{ .reg .pred p; setp.lt.u32 p, %1, 63; @p st.shared.b32 [%0 + 4], %1; }", AT(tile[T]), "r"(T)); // quiet
}
