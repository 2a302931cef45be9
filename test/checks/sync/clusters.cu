// RUN: %verify --checks=cuda-shared-race,cuda-barrier-misuse,cuda-invalid-launch --arch=sm_90 %s
#include <cooperative_groups.h>

#include "ptx.h"

#define PARTNER                                                                                    \
  __shared__ int tile[64];                                                                         \
  auto cluster = cooperative_groups::this_cluster();                                               \
  int *other = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)

CLUSTER_KERNEL(exchange, 64) {
  PARTNER;
  tile[T] = data[T];
  cluster.sync();
  n = other[T]; // quiet
  cluster.sync();
}
CLUSTER_KERNEL(partnerExits, 64) {
  PARTNER;
  tile[T] = data[T];
  cluster.sync();
  n = other[T]; // warning: a block that may have exited
}
CLUSTER_KERNEL(partnerHasNotStarted, 64) {
  PARTNER;
  other[T] = data[T]; // warning: a block that may not have started
  cluster.sync();
}
CLUSTER_KERNEL(dataChoosesBlock, 64) {
  PARTNER;
  __syncthreads();
  atomicAdd(cluster.map_shared_rank(tile, data[T] % 2), 1); // warning: may not have started
  cluster.sync();
}
CLUSTER_KERNEL(histogram, 64) {
  PARTNER;
  tile[T] = 0;
  cluster.sync();
  atomicAdd(cluster.map_shared_rank(tile, data[T] % 2), 1); // quiet
  cluster.sync();
  data[64 + blockIdx.x * 64 + T] = tile[T]; // quiet
}
CLUSTER_KERNEL(blockBarrierOnly, 64) {
  PARTNER;
  cluster.sync();
  tile[T] = data[T];
  __syncthreads();
  n = other[T]; // error: while one of another block
  cluster.sync();
}
CLUSTER_KERNEL(inHalves, 64) {
  PARTNER;
  tile[T] = data[T];
  PTX("barrier.cluster.arrive;");
  PTX("barrier.cluster.wait;");
  n = other[T]; // quiet
  cluster.sync();
}

// Lane 0 frees this block's stage and lane 1 the partner's, in one instruction.
CLUSTER_KERNEL(freesBothStages, 64) {
  __shared__ uint64_t full, empty;
  if (T == 0) {
    INIT(full, 1);
    INIT(empty, 2);
  }
  cooperative_groups::this_cluster().sync();
  for (int round = 0; round < 3; ++round) {
    if (T == 0) {
      WAIT(empty, round & 1);
      ARRIVE(full);
    } else if (T >= 32 && T < 34) {
      PTX("{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1;" // quiet
          "mbarrier.arrive.shared::cluster.b64 _, [far]; }", AT(empty), "r"(T - 32));
      WAIT(full, round & 1);
    }
  }
  cooperative_groups::this_cluster().sync();
}

__global__ void __cluster_dims__(2, 1, 1) paired() {}
void whole() { paired<<<6, 32>>>(); } // quiet
void odd() { paired<<<7, 32>>>(); }   // error: x extent is 7, which is no multiple of the cluster's 2
void input(int blocks) { paired<<<blocks, 32>>>(); } // quiet
void rounded(int n) { paired<<<(n + 31) / 32, 32>>>(); } // warning: no multiple of the cluster's 2
void roundedToPairs(int n) { paired<<<(n + 63) / 64 * 2, 32>>>(); } // quiet

__global__ void plain() {}
#define LAUNCH_IN_CLUSTERS(blocks, each)                                                           \
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};                              \
  attribute.val.clusterDim = {each, 1, 1};                                                         \
  cudaLaunchConfig_t launch{blocks, 32, 0, nullptr, &attribute, 1};                                \
  cudaLaunchKernelEx(&launch, plain)
void byAttribute() { LAUNCH_IN_CLUSTERS(8, 4); }    // quiet
void oddByAttribute() { LAUNCH_IN_CLUSTERS(6, 4); } // error: no multiple of the cluster's 4
void tooLarge() { LAUNCH_IN_CLUSTERS(32, 32); }     // error: its clusters have 32 blocks
