// The evaluator knows a group by the name of the class that declares the method, so each class
// declares its own.
#pragma once
#define _COOPERATIVE_GROUPS_H_

namespace cooperative_groups {

class thread_group {
  unsigned long long state[2];

public:
  __device__ void sync() const;
  __device__ unsigned long long size() const, num_threads() const, thread_rank() const;
};

struct thread_block : thread_group {
  struct arrival_token {};
  static __device__ void sync(), barrier_wait(arrival_token &&);
  static __device__ arrival_token barrier_arrive();
  static __device__ unsigned size(), num_threads(), thread_rank();
  static __device__ dim3 group_index(), thread_index(), group_dim(), dim_threads();
};

struct grid_group : thread_group {
  __device__ bool is_valid() const;
  __device__ void sync() const;
  static __device__ unsigned long long size(), num_threads(), thread_rank(), num_blocks(),
      block_rank(), num_clusters(), cluster_rank();
  static __device__ dim3 group_dim(), dim_blocks(), dim_threads(), block_index(), thread_index(),
      dim_clusters(), cluster_index();
};

struct cluster_group : thread_group {
  struct arrival_token {};
  static __device__ void sync(), barrier_wait(), barrier_wait(arrival_token &&);
  static __device__ arrival_token barrier_arrive();
  static __device__ unsigned size(), num_threads(), thread_rank(), num_blocks(), block_rank(),
      query_shared_rank(const void *);
  static __device__ dim3 dim_blocks(), dim_threads(), block_index(), thread_index();
  template <class T> static __device__ T *map_shared_rank(T *, int);
};

#define WARPLINT_COLLECTIVES                                                                       \
  __device__ void sync() const;                                                                    \
  __device__ unsigned meta_group_rank() const, meta_group_size() const, ballot(int) const;         \
  __device__ int any(int) const, all(int) const;                                                   \
  template <class T> __device__ T shfl(T, int) const;                                              \
  template <class T> __device__ T shfl_up(T, unsigned) const;                                      \
  template <class T> __device__ T shfl_down(T, unsigned) const;                                    \
  template <class T> __device__ T shfl_xor(T, unsigned) const;                                     \
  template <class T> __device__ unsigned match_any(T) const;                                       \
  template <class T> __device__ unsigned match_all(T, int &) const;
struct coalesced_group : thread_group {
  WARPLINT_COLLECTIVES
  __device__ unsigned size() const, num_threads() const, thread_rank() const;
};
template <unsigned Size, class Parent = void> struct thread_block_tile : thread_group {
  WARPLINT_COLLECTIVES
  template <class Other> __device__ thread_block_tile(const thread_block_tile<Size, Other> &);
  __device__ operator coalesced_group() const;
  static __device__ unsigned thread_rank();
  static __device__ constexpr unsigned size() { return Size; }
  static __device__ constexpr unsigned num_threads() { return Size; }
};
#undef WARPLINT_COLLECTIVES

template <unsigned MostThreads = 1024> struct block_tile_memory {
  unsigned long long scratch[MostThreads / 32];
};
__device__ thread_block this_thread_block();
template <unsigned MostThreads>
__device__ thread_block this_thread_block(block_tile_memory<MostThreads> &);
__device__ grid_group this_grid();
__device__ cluster_group this_cluster();
__device__ coalesced_group coalesced_threads();
__device__ thread_block_tile<1> this_thread();
template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &);
__device__ thread_group tiled_partition(const thread_group &, unsigned);
__device__ coalesced_group tiled_partition(const coalesced_group &, unsigned);
template <class Group> __device__ coalesced_group binary_partition(const Group &, bool);
template <class Group, class Label>
__device__ coalesced_group labeled_partition(const Group &, Label);

template <class Group> __device__ void sync(const Group &);
template <class Group> __device__ void synchronize(const Group &);
template <class Group>
__device__ auto thread_rank(const Group &group) -> decltype(group.thread_rank());
template <class Group> __device__ auto group_size(const Group &group) -> decltype(group.size());

#define WARPLINT_OPERATION(name)                                                                   \
  template <class T> struct name {                                                                 \
    __device__ T operator()(T, T) const;                                                           \
  };
WARPLINT_OPERATION(plus)
WARPLINT_OPERATION(less)
WARPLINT_OPERATION(greater)
WARPLINT_OPERATION(bit_and)
WARPLINT_OPERATION(bit_or)
WARPLINT_OPERATION(bit_xor)
#undef WARPLINT_OPERATION
template <class Group, class T, class Operation>
__device__ auto reduce(const Group &, T value, Operation operation)
    -> decltype(operation(value, value));
template <class Group, class T, class... Operation>
__device__ T inclusive_scan(const Group &, T, Operation...);
template <class Group, class T, class... Operation>
__device__ T exclusive_scan(const Group &, T, Operation...);
template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<Arguments &&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group &group, Function &&function,
                                     Arguments &&...arguments)
    -> __decay(decltype(function(arguments...))) {
  __decay(decltype(function(arguments...))) result;
  if (group.thread_rank() == 0)
    result = function(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, 0);
}

template <class Group, class T, class Size>
__device__ void memcpy_async(const Group &, T *, const T *, const Size &);
template <class Group, class T, class ToCount, class FromCount>
__device__ void memcpy_async(const Group &, T *, const ToCount &, const T *, const FromCount &);
template <class Group> __device__ void wait(const Group &);
template <unsigned Stages, class Group> __device__ void wait_prior(const Group &);

} // namespace cooperative_groups
