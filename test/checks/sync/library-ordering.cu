// The libraries' forms give the events of the instructions.
// REQUIRES: toolkit
// RUN: %verify --checks=cuda-*-race,cuda-uninitialized-shared,cuda-barrier-misuse,cuda-missing-fence --arch=sm_90 %s
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda/semaphore>
#include <new>

#include "ptx.h"
namespace cg = cooperative_groups;
namespace experimental = cuda::device::experimental;

#define BARRIER(count)                                                                             \
  __shared__ __align__(128) int tile[64];                                                          \
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;                                      \
  if (T == 0) {                                                                                    \
    init(&barrier, count);                                                                         \
    cuda::ptx::fence_proxy_async();                                                                \
  }                                                                                                \
  __syncthreads()

KERNEL(copiesWithBarrier, 1, 64) {
  BARRIER(64);
  cuda::memcpy_async(cg::this_thread_block(), tile, data, sizeof tile, barrier);
  barrier.arrive_and_wait();
  data[T] = tile[63 - T]; // quiet
}
KERNEL(readsBeforeWait, 1, 64) {
  BARRIER(64);
  cuda::memcpy_async(cg::this_thread_block(), tile, data, sizeof tile, barrier);
  auto token = barrier.arrive();
  data[T] = tile[63 - T]; // error: while an asynchronous copy may still be writing it
  barrier.wait(std::move(token));
}
KERNEL(dropsOut, 1, 64) {
  BARRIER(64);
  if (T >= 32)
    return barrier.arrive_and_drop();
  barrier.arrive_and_wait();
  barrier.arrive_and_wait(); // quiet
}
KERNEL(leavesWithoutDrop, 1, 64) {
  BARRIER(64);
  if (T >= 32)
    return;
  barrier.arrive_and_wait(); // error: needs 64 arrivals, and gets 32
}
KERNEL(spins, 1, 64) {
  BARRIER(1);
  uint64_t *handle = cuda::device::barrier_native_handle(barrier);
  if (T == 0) {
    cuda::ptx::mbarrier_arrive_expect_tx(cuda::ptx::sem_release, cuda::ptx::scope_cta,
                                         cuda::ptx::space_shared, handle, 512);
    cuda::ptx::cp_async_bulk(cuda::ptx::space_cluster, cuda::ptx::space_global, tile, data, 256, handle);
  }
  while (!cuda::ptx::mbarrier_try_wait_parity(handle, 0)) // error: expects 512 bytes, and gets 256
    ;
}

KERNEL(constructed, 1, 64) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (T == 0)
    new (&barrier) cuda::barrier<cuda::thread_scope_block>(64);
  __syncthreads();
  barrier.arrive_and_wait(); // quiet
}
KERNEL(completes, 1, 64) {
  __shared__ int sum;
  auto complete = [&] { sum = 1; };
  using Barrier = cuda::barrier<cuda::thread_scope_block, decltype(complete)>;
  __shared__ alignas(Barrier) char room[sizeof(Barrier)];
  if (T == 0)
    new (room) Barrier(64, complete);
  __syncthreads();
  reinterpret_cast<Barrier *>(room)->arrive_and_wait();
  data[T] = sum; // quiet
}
KERNEL(waitsForAtomic, 1, 64) {
  __shared__ int value, flag;
  cuda::atomic_ref<int, cuda::thread_scope_block> ready(flag);
  if (T == 0)
    flag = 0;
  __syncthreads();
  if (T == 0) {
    value = n;
    ready.store(1, cuda::memory_order_release);
    ready.notify_all();
  }
  ready.wait(0, cuda::memory_order_acquire);
  data[T] = value; // quiet
}
__device__ cuda::binary_semaphore<cuda::thread_scope_device> turn(1);
KERNEL(takesTurns, 4, 64) {
  turn.acquire();
  *data += 1; // quiet: memory-protocol
  turn.release();
}

KERNEL(groupCopies, 1, 64) {
  __shared__ int a[64], b[64];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, a, data, sizeof a);
  cg::memcpy_async(block, b, data, sizeof b);
  cg::wait_prior<1>(block);
  n = a[63 - T];  // quiet
  n += b[63 - T]; // error: while an asynchronous copy may still be writing it
}
KERNEL(pipelineOfThread, 1, 64) {
  __shared__ int a[64], b[64];
  auto pipeline = cuda::make_pipeline();
  cuda::memcpy_async(a + T, data + T, 4, pipeline);
  pipeline.producer_commit();
  cuda::memcpy_async(b + T, data + T, 4, pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  n = a[T];  // quiet
  n += b[T]; // error: while an asynchronous copy may still be writing it
}
#define STAGES                                                                                     \
  __shared__ int tiles[2][64];                                                                     \
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;                       \
  auto block = cg::this_thread_block();                                                            \
  auto pipeline = cuda::make_pipeline(block, &state);                                              \
  for (int k = 0; k < 6; ++k)
#define PRODUCE                                                                                    \
  pipeline.producer_acquire();                                                                     \
  cuda::memcpy_async(block, tiles[k % 2], data, 256, pipeline);                                    \
  pipeline.producer_commit()
KERNEL(pipelineOfBlock, 1, 64) {
  STAGES {
    PRODUCE;
    pipeline.consumer_wait();
    n += tiles[k % 2][T]; // quiet
    pipeline.consumer_release();
  }
}
KERNEL(neverReleases, 1, 64) {
  STAGES {
    PRODUCE; // error: this wait never ends
    pipeline.consumer_wait();
  }
}

#define TENSOR_KERNEL(name)                                                                        \
  __global__ void name(const __grid_constant__ CUtensorMap map);                                   \
  void launch_##name(void *data, bool isNew) {                                                     \
    if (isNew)                                                                                     \
      encode(kept, data);                                                                          \
    name<<<1, 1>>>(kept);                                                                          \
  }                                                                                                \
  __global__ void name(const __grid_constant__ CUtensorMap map)
CUtensorMap kept;
static void encode(CUtensorMap &map, void *data) {
  const cuuint64_t extents[]{64, 64}, pitch[]{256};
  const cuuint32_t box[]{8, 8}, steps[]{1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, data, extents, pitch, box, steps,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}
TENSOR_KERNEL(wholeBox) {
  BARRIER(1);
  experimental::cp_async_bulk_tensor_2d_global_to_shared(tile, &map, 0, 0, barrier);
  barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, 256)); // quiet
}
TENSOR_KERNEL(elementsOfBox) {
  BARRIER(1);
  experimental::cp_async_bulk_tensor_2d_global_to_shared(tile, &map, 0, 0, barrier);
  barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, 64)); // error: expects 64 bytes, and gets 256
}
