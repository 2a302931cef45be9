// The libraries' forms of fences, barriers with phases, asynchronous copies and clusters.
#include "cuda/Library.h"

namespace warplint {

std::vector<LibraryRow> orderRows() {
  using namespace model;
  using enum Phase;
  return {
      {"__threadfence_block", Fence::Block},
      {"__threadfence_cluster", Fence::Cluster},
      {"__threadfence{,_system}", Fence::Device},
      {"{__nv_,cuda::,std::}atomic_thread_fence", Fence::ByOrder},
      {"cuda::ptx::fence{,_mbarrier_init}", Fence::ByTags},
      {"cuda::{ptx::fence_proxy_async,device::experimental::fence_proxy_async_shared_cta}",
       Fence::Proxy},
      {"cuda::ptx::fence_proxy_{alias,tensormap_generic}", Fence::Other},

      {"{cuda::{init/{2,3},barrier::barrier/{1,2}},{__,cuda::ptx::}mbarrier_init}", Init},
      {"{cuda::barrier::arrive,{__,cuda::ptx::}mbarrier_arrive{,_no_complete}}", Arrive},
      {"cuda::barrier::arrive_and_wait", ArriveAndWait},
      {"{cuda::barrier::,__mbarrier_}arrive_and_drop", ArriveAndDrop},
      {"cuda::ptx::mbarrier_arrive_expect_tx", ArriveExpecting},
      {"cuda::device::barrier_arrive_tx", ArriveCountExpecting},
      {"cuda::{device::barrier,ptx::mbarrier}_expect_tx", Expect},
      {"{__pipeline_arrive_on,cuda::ptx::cp_async_mbarrier_arrive}", ArriveOnCopies},
      {"cuda::ptx::cp_async_mbarrier_arrive_noinc", CountCopiesAsArrival},
      {"cuda::barrier::wait", Phase::Wait},
      {"cuda::barrier::wait_parity", WaitParity},
      {"{{__,cuda::ptx::}mbarrier_{test,try}_wait,cuda::barrier::try_wait_{for,until}}", TryWait},
      {"{__,cuda::ptx::}mbarrier_{test,try}_wait_parity", TryWaitParity},
      {"cuda::barrier::try_wait_parity_{for,until}", TryWaitParity},
      {"cuda::device::barrier_native_handle", Handle},
      {"{__mbarrier_inval,cuda::barrier::{barrier/0,~barrier},cuda::pipeline::~pipeline}", Nothing},
      {"cuda::pipeline_shared_state::pipeline_shared_state", Nothing},
      {"__nvvm_bar_sync", NamedAligned},
      {"{__barrier_sync{,_count},__nvvm_barrier_sync{,_cnt}}", Named},
      {"__nvvm_bar_warp_sync", Sync::MayOrder},
      {"std::__atomic_semaphore{,_base}::{{,try_}acquire,try_acquire_{for,until},release}",
       Sync::Semaphore},
      {"{__cluster_barrier_arrive{,_relaxed},cuda::ptx::barrier_cluster_arrive}", ClusterArrive},
      {"{__cluster_barrier_wait,cuda::ptx::barrier_cluster_wait}", ClusterWait},
      {"cudaGridDependencySynchronize", GridWait},
      {"cudaTriggerProgrammaticLaunchCompletion", GridRelease},

      {"__pipeline_memcpy_async/{3,4}", Transfer::Primitive},
      {"__pipeline_commit", Transfer::Commit},
      {"__pipeline_wait_prior", Transfer::Wait},
      {"{cuda,cooperative_groups}::memcpy_async", Transfer::Async},
      {"cuda::device::memcpy_async_tx", Transfer::AsyncWithBytes},
      {"cooperative_groups::wait{,_prior}", Transfer::GroupWait},
      {"cuda::ptx::cp_{,reduce_}async_bulk", Transfer::Bulk},
      {"cuda::device::experimental::cp_async_bulk_{global_to_shared,shared_to_global}",
       Transfer::Bulk},
      {"cuda::ptx::cp_{,reduce_}async_bulk_tensor", Transfer::Tensor},
      {"cuda::device::experimental::cp_async_bulk_tensor_{1,2,3,4,5}d_"
       "{global_to_shared,shared_to_global}",
       Transfer::Tensor},
      {"cuda::{ptx,device::experimental}::cp_async_bulk_commit_group", Transfer::BulkCommit},
      {"cuda::{ptx,device::experimental}::cp_async_bulk_wait_group{,_read}", Transfer::BulkWait},

      {"cuda::make_pipeline", Pipeline::Make},
      {"cuda::pipeline::producer_acquire", Pipeline::Acquire},
      {"cuda::pipeline::producer_commit", Pipeline::Commit},
      {"cuda::pipeline::consumer_wait", Pipeline::Wait},
      {"cuda::pipeline_consumer_wait_prior", Pipeline::WaitPrior},
      {"cuda::pipeline::consumer_release", Pipeline::Release},
      {"cuda::pipeline_producer_commit", Pipeline::CommitTo},

      {"__cluster_map_shared_rank", Cluster::Map},
      {"{__clusterRelativeBlockRank,cuda::ptx::get_sreg_cluster_ctarank}", Cluster::Rank},
      {"{__clusterSizeInBlocks,cuda::ptx::get_sreg_cluster_nctarank}", Cluster::Size},
  };
}

} // namespace warplint
