// Copies and multiplications use shared memory until they are waited for.
// RUN: %verify --checks=cuda-shared-race --arch=sm_90a %s
#include "ptx.h"

#define COMMIT PTX("cp.async.commit_group;")
#define LEAVE(batches) PTX("cp.async.wait_group " #batches ";")

KERNEL(batches, 1, 64) {
  __shared__ int a[64], b[64], c[64], d[64];
  COPY(a[T], data + T);
  COPY(d[T], data + T); // note: put a barrier after the wait
  COMMIT;
  COPY(b[T], data + T); // note: leave fewer batches pending
  COMMIT;
  COPY(c[T], data + T); // note: it is never committed
  LEAVE(1);
  data[T] = a[T];       // quiet
  data[T] += b[T];      // error: while an asynchronous copy may still be writing it
  LEAVE(0);
  data[T] += c[T];      // error: while an asynchronous copy may still be writing it
  data[T] += d[63 - T]; // error: while an asynchronous copy may still be writing it
  __syncthreads();
  data[T] += a[63 - T]; // quiet
}

#define PIPELINE                                                                                   \
  __shared__ int tiles[2][64];                                                                     \
  COPY(tiles[0][T], data + T);                                                                     \
  COMMIT;                                                                                          \
  for (int k = 0; k < n; ++k)
KERNEL(twoStages, 1, 64) {
  PIPELINE {
    LEAVE(0);
    __syncthreads();
    COPY(tiles[(k + 1) % 2][T], data + T); // quiet
    COMMIT;
    data[64 + T] += tiles[k % 2][63 - T]; // quiet
  }
}
KERNEL(refillsEarly, 1, 64) {
  PIPELINE {
    COPY(tiles[(k + 1) % 2][T], data + T); // warning: while a thread may still be reading it
    COMMIT;
    LEAVE(1);
    __syncthreads();
    data[64 + T] += tiles[k % 2][63 - T];
  }
}

#define FETCH                                                                                      \
  __shared__ __align__(16) int tile[64];                                                           \
  __shared__ uint64_t barrier;                                                                     \
  if (T == 0)                                                                                      \
    INIT(barrier, 1);                                                                              \
  __syncthreads();                                                                                 \
  if (T == 0) {                                                                                    \
    EXPECT(barrier, 256);                                                                          \
    LOAD_BULK(tile[0], data, 256, barrier);                                                        \
  }
KERNEL(bulk, 1, 64) {
  FETCH
  WAIT(barrier, 0);
  data[T] = tile[63 - T]; // quiet
}
KERNEL(bulkWithBlockBarrier, 1, 64) {
  FETCH
  __syncthreads();
  data[T] = tile[63 - T]; // error: while a bulk copy may still be writing it
}

#define STORE                                                                                      \
  __shared__ __align__(16) int tile[64];                                                           \
  if (T == 0) {                                                                                    \
    STORE_BULK(data, tile[0], 256);                                                                \
    PTX("cp.async.bulk.commit_group;");                                                            \
  }
KERNEL(storeThenReuse, 1, 64) {
  STORE
  PTX("cp.async.bulk.wait_group.read 0;");
  __syncthreads();
  tile[T] = 0; // quiet
}
KERNEL(othersDoNotWait, 1, 64) {
  STORE
  PTX("cp.async.bulk.wait_group.read 0;");
  tile[T] = 0; // error: while a bulk copy may still be reading it
}
KERNEL(leavesStoreBehind, 1, 64) {
  STORE // advice: the block may exit while this bulk copy
}

KERNEL(multiplies, 1, 128) {
  __shared__ __align__(128) int a[128], b[128];
  float sum = 0;
  MULTIPLY(sum, a);
  PTX("wgmma.commit_group.sync.aligned;");
  MULTIPLY(sum, b);
  PTX("wgmma.commit_group.sync.aligned;");
  PTX("wgmma.wait_group.sync.aligned 1;");
  a[T] = 0; // quiet
  b[T] = 0; // error: while a 'wgmma' may still be reading it
}

KERNEL(namedBarrierOrdersItsOwn, 1, 128) {
  __shared__ int a[128], b[128];
  a[T] = b[T] = data[T];
  PTX("bar.sync %0, 64;", "r"(1 + T / 64));
  data[T] = a[T ^ 32];  // quiet
  data[T] += b[T ^ 64]; // error: while another
}
KERNEL(arrivalDoesNotWait, 1, 64) {
  __shared__ int a[32], b[32];
  if (T < 32) {
    a[T] = data[T];
    PTX("bar.arrive 1, 64;");
    b[T] = data[T];
  } else {
    PTX("bar.sync 1, 64;");
    data[T] = a[T - 32];  // quiet
    data[T] += b[T - 32]; // error: while another
  }
}
KERNEL(fencesOrderNoThreads, 1, 64) {
  __shared__ int a[64];
  a[T] = data[T];
  __threadfence();
  asm volatile("" ::: "memory");
  data[T] = a[63 - T]; // error: while another writes it
}
KERNEL(storesInPtx, 1, 64) {
  __shared__ int a[64];
  PTX("st.shared.b32 [%0], %1;", AT(a[T]), "r"(data[T]));
  data[T] = a[63 - T]; // error: while another writes it
}
KERNEL(unknownInstruction, 1, 64) {
  __shared__ int a[64];
  a[T] = data[T];
  PTX("tcgen05.wait::st.sync.aligned;");
  data[T] = a[63 - T]; // quiet: unknown
}
KERNEL(copiesOrZeroes, 1, 64) {
  __shared__ int a[64];
  if (data[T] >= 0)
    COPY(a[T], data + T); // quiet
  else
    a[T] = 0; // quiet
}
KERNEL(laterBarrierCoversAll, 1, 64) {
  __shared__ int a[32];
  __shared__ uint64_t barriers[2];
  if (T < 2)
    INIT(barriers[T], 32);
  __syncthreads();
  if (T < 32) {
    COPY(a[T], data + T);
    PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];", AT(barriers[0]));
    PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];", AT(barriers[1]));
  } else {
    WAIT(barriers[1], 0);
    data[T] = a[T - 32]; // quiet
  }
}
KERNEL(meetsAcrossBranches, 1, 32) {
  __shared__ int a[32];
  COPY(a[T], data + T);
  PTX("cp.async.wait_all;");
  if (T < 16) {
    __syncwarp();
    n = a[T + 16]; // quiet
  } else {
    __syncwarp();
  }
}
KERNEL(tailIsNotCommitted, 1, 64) {
  __shared__ int tiles[3][64];
  for (int k = 0; k < 102; ++k) {
    if (k < 100) {
      COPY(tiles[k % 3][T], data + T);
      COMMIT;
    }
    LEAVE(2);
    if (k >= 2)
      n += tiles[(k - 2) % 3][T]; // error: may still be writing it // note: iteration 100
  }
}
__global__ void countsAnyBlock(int *data) {
  __shared__ int a[1024];
  __shared__ uint64_t barrier;
  if (T == 0)
    INIT(barrier, blockDim.x);
  __syncthreads();
  COPY(a[T], data + T);
  PTX("cp.async.mbarrier.arrive.shared.b64 [%0];", AT(barrier));
  ARRIVE(barrier);
  data[T] = a[T]; // advice: may still be writing it
}
