#include "cuda/Library.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace warplint {
namespace {

using namespace model;
using Rows = std::vector<LibraryRow>;

Rows commonRows() {
  using enum General;
  using enum Arithmetic;
  return {
      {"dim3::*", Walked},
      {"cuda::aligned_size_t::*", Walked},
      {"{std,thrust}::{array,pair,tuple}::*", Walked},
      {"std::{initializer_list,numeric_limits,integral_constant,_Tuple_impl,_Head_base}::*",
       Walked},
      {"__gnu_cxx::__normal_iterator::*", Walked},
      {"{std,thrust}::{swap,distance,get,make_pair,make_tuple,tie}", Walked},
      {"std::{exchange,__exchange,begin,end,size,data}", Walked},
      {"make_{{,u}{char,short,int,long,longlong},float,double}{1,2,3,4}", Walked},
      {"make_{{,u}{long,longlong},double}4_{16a,32a}", Walked},
      {"make_{half2,bfloat162,cudaExtent,cudaPitchedPtr,cudaPos}", Walked},
      {"std::array::fill", Plain},

      {"std::{move,forward,as_const,addressof,__addressof,launder,move_if_noexcept}/1", Identity},
      {"__builtin_{addressof,launder,expect,expect_with_probability,assume_aligned}", Identity},
      {"std::assume_aligned/1", Identity},
      {"{__builtin_assume,__assume}/1", Assume},
      {"{,std::,__builtin_}{memcpy,memmove}/3", CopyBytes},
      {"{,std::,__builtin_}memset/3", SetBytes},
      {"{,std::,__builtin_}malloc/1", Heap::Allocate},
      {"{,std::}aligned_alloc/2", Heap::Allocate},
      {"{,std::,__builtin_}calloc/2", Heap::AllocateArray},
      {"{,std::,__builtin_}free/1", Heap::Free},

      {"{,u,ll,ull,std::,thrust::,cub::}min/2", Min},
      {"{,u,ll,ull,std::,thrust::,cub::}max/2", Max},
      {"{,std::,__builtin_}fmin{,f}/2", Min},
      {"{,std::,__builtin_}fmax{,f}/2", Max},
      {"std::clamp/3", Clamp},
      {"__saturatef/1", Saturate},
      {"{,std::,__builtin_}{,l,ll}abs/1", Abs},
      {"__{,u}mul24/2", Mul24},
      {"{,std::,__builtin_}ceil{,f}/1", Ceil},
      {"{,std::,__builtin_}floor{,f}/1", Floor},
      {"{,std::,__builtin_}sqrt{,f}/1", Sqrt},
      {"{,std::,__builtin_}log2{,f}/1", Log2},
      {"{,std::,__builtin_}pow{,f}/2", Pow},
  };
}

Rows hostRows() {
  using enum Host;
  const auto reads = [](size_t buffer, std::vector<size_t> factors = {}) {
    return BufferUse{buffer, false, std::move(factors)};
  };
  const auto writes = [](size_t buffer, std::vector<size_t> factors = {}) {
    return BufferUse{buffer, true, std::move(factors)};
  };
  return {
      {"fwrite/4", Buffers{{reads(0, {1, 2})}}},
      {"fread/4", Buffers{{writes(0, {1, 2})}, Buffers::Input}},
      {"{,__builtin_}memcmp/3", Buffers{{reads(0, {2}), reads(1, {2})}}},
      {"qsort/4", Buffers{{writes(0, {1, 2})}}},
      {"write/3", Buffers{{reads(1, {2})}}},
      {"read/3", Buffers{{writes(1, {2})}}},
      {"std::basic_ostream::write/2", Buffers{{reads(0, {1})}}},
      {"std::basic_istream::read/2", Buffers{{writes(0, {1})}}},
      {"{puts/1,fputs/2,strlen/1}", Buffers{{reads(0)}}},
      {"MPI_{Send/6,Isend/7,Ssend/6,Bcast/5}", Buffers{{reads(0)}, Buffers::Mpi}},
      {"MPI_{Recv,Irecv}/7", Buffers{{writes(0)}, Buffers::Mpi}},
      {"MPI_Sendrecv/12", Buffers{{reads(0), writes(5)}, Buffers::Mpi}},
      {"MPI_{Gather/8,Allgather/7,Scatter/8,Alltoall/7}",
       Buffers{{reads(0), writes(3)}, Buffers::Mpi}},
      {"MPI_{Reduce/7,Allreduce/6}", Buffers{{reads(0), writes(1)}, Buffers::Mpi}},

      {"{ato{i,l,ll},strto{l,ul,ll,ull},getenv,getopt{,_long},{,f,s}scanf}", ReadsInput},
      {"std::{sto{i,l,ul,ll,ull},{,basic_istream::}operator>>}", ReadsInput},
      {"str{,n}{,case}cmp", ComparesText},
      {"{,__builtin_}{,v}{,f,d,w,fw}printf", Prints},
      {"std::basic_{string,string_view,ios,{i,o,io}stream,{,i,o}{f,string}stream}::*", Borrows},
      {"std::basic_{streambuf,filebuf,stringbuf,regex}::*", Borrows},
      {"{realloc,pthread_create,pthread_setspecific}", Keeps},
      {"{atexit,at_quick_exit,signal,std::set_terminate}", KeepsForExit},
      {"{exit,_Exit,_exit,quick_exit}/1", Exits},

      // Another thread may have waited for the device.
      {"{pthread_{join,barrier_wait,cond_wait},std::{thread,jthread}::join}", Joins},
      {"std::{future,shared_future,__basic_future,condition_variable}::{get,wait}", Joins},
      {"{Kokkos::{fence,deep_copy},cv::cuda::{Stream,Event}::waitForCompletion}", Waits},
      {"c10::{Stream,Event}::{synchronize,query}", Waits},

      {"{std::chrono::{steady,system,high_resolution}_clock::now,{omp_get_w,MPI_W}time}",
       ReadsClock},
      {"{clock/0,clock_gettime/2,gettimeofday/2}", ReadsClock},
  };
}

Rows containerRows() {
  using enum Vector;
  return {
      {"std::vector::{vector,operator=,assign}", Assign},
      {"std::vector::size", Size},
      {"std::vector::empty", IsEmpty},
      {"std::vector::{operator[],at}", Element},
      {"std::vector::{data,front}", Data},
      {"std::vector::back", Back},
      {"std::vector::{,c}begin", Begin},
      {"std::vector::{,c}end", End},
      {"std::vector::{push,emplace}_back", Append},
      {"std::vector::pop_back", RemoveLast},
      {"std::vector::swap", Swap},
      {"std::vector::resize", Resize},
      {"std::vector::clear", Clear},
      {"std::vector::reserve", Reserve},
      {"std::vector::*", Other},
      {"{__gnu_cxx::operator==/2,std::type_info::operator==}", Comparison::Equal},
      {"{__gnu_cxx::operator!=/2,std::type_info::operator!=}", Comparison::Unequal},
      {"__gnu_cxx::operator</2", Comparison::Less},

      {"std::{unique_ptr::unique_ptr,shared_ptr::shared_ptr}", Owner::Adopt},
      {"std::{unique_ptr,{,__}shared_ptr}::{reset,operator=}", Owner::Adopt},
      {"std::{unique_ptr,{,__}shared_ptr{,_access}}::{get,operator->,operator*}", Owner::Get},
      {"std::{unique_ptr,{,__}shared_ptr}::operator bool", Owner::IsSet},
      {"std::{unique_ptr,shared_ptr,__shared_ptr_access}::operator[]", Owner::Element},
      {"std::unique_ptr::release", Owner::Release},

      {"std::optional::{optional,operator=}", Optional::Assign},
      {"std::optional::{has_value,operator bool}", Optional::HasValue},
      {"std::optional::{value,operator*,operator->}", Optional::Value},
      {"std::optional::value_or", Optional::ValueOr},
      {"std::optional::reset", Optional::Reset},

      {"thrust::device_vector::device_vector", Thrust::MakeVector},
      {"thrust::device_ptr::device_ptr/1", Thrust::Wrap},
      {"thrust::cuda_cub::{par{,_nosync}_t,execute_on_stream{,_nosync}_base}::on",
       Policy::OnStream},
      {"thrust::{device_vector,detail::vector_base}::size", Thrust::Size},
      {"thrust::{device_vector,detail::vector_base}::{data,begin}", Thrust::Begin},
      {"thrust::{device_vector,detail::vector_base}::end", Thrust::End},
      {"thrust::{device_vector,detail::vector_base}::operator[]", Thrust::Element},
      {"thrust::{raw,device}_pointer_cast/1", Thrust::Convert},
      {"thrust::{{pointer,device_ptr}::get,{,device_}reference::operator&}", Thrust::Unwrap},
  };
}

Rows algorithmRows() {
  using enum Algorithm::Part;
  return {
      {"std::{accumulate,reduce,count{,_if},{all,any,none}_of,find{,_if},is_sorted}",
       Algorithm{{Read, End}}},
      {"std::{min,max,minmax}_element", Algorithm{{Read, End}}},
      {"std::{equal,mismatch,inner_product}", Algorithm{{Read, End, SecondRead}}},
      {"std::{copy,move/3,transform/4,partial_sum,{in,ex}clusive_scan,adjacent_difference}",
       Algorithm{{Read, End, Output}}},
      {"std::transform/5", Algorithm{{Read, End, SecondRead, Output}}},
      {"std::copy_n", Algorithm{{Read, Count, Output}}},
      {"std::copy_if", Algorithm{{Read, End, ShortOutput}}},
      {"std::{fill,iota,generate,sort,stable_sort,reverse,shuffle}", Algorithm{{Written, End}}},
      {"std::{fill,generate}_n", Algorithm{{Written, Count}}},

      // After the execution policy, if there is one.
      {"thrust::{{,transform_}reduce,count{,_if},{all,any,none}_of,find{,_if},is_sorted}",
       Algorithm{{Read, End}}},
      {"thrust::{min,max,minmax}_element", Algorithm{{Read, End}}},
      {"thrust::{equal,mismatch,inner_product}", Algorithm{{Read, End, SecondRead}}},
      {"thrust::{copy,{,transform_}{in,ex}clusive_scan,adjacent_difference}",
       Algorithm{{Read, End, Output}}},
      {"thrust::transform", Algorithm{{Read, End, SecondReadOrOutput, Output}}},
      {"thrust::copy_n", Algorithm{{Read, Count, Output}}},
      {"thrust::{fill,sequence,tabulate,generate}", Algorithm{{Written, End}}},
      {"thrust::{fill,generate}_n", Algorithm{{Written, Count}}},
      {"thrust::{{,stable_}sort,reverse,unique,remove{,_if},replace{,_if},partition}",
       Algorithm{{Changed, End}}},
      {"thrust::{,stable_}sort_by_key", Algorithm{{Changed, End, SecondChanged}}},
  };
}

Rows atomicRows() {
  using enum Atomic::Part;
  const auto ordered = [](Atomic::Kind kind, std::vector<Atomic::Part> parts) {
    parts.insert(parts.end(), {Order, Scope});
    return Atomic{kind, Atomic::System, std::move(parts)};
  };
  return {
      {"atomicAdd/2", Atomic{Atomic::Addition, Atomic::Device, {Operand}}},
      {"atomic{Sub,Min,Max,Inc,Dec,And,Or,Xor}/2",
       Atomic{Atomic::Update, Atomic::Device, {Operand}}},
      {"atomic{Add,Sub,Min,Max,Inc,Dec,And,Or,Xor}_block/2",
       Atomic{Atomic::Update, Atomic::Block, {Operand}}},
      {"atomic{Add,Sub,Min,Max,Inc,Dec,And,Or,Xor}_system/2",
       Atomic{Atomic::Update, Atomic::System, {Operand}}},
      {"atomicExch/2", Atomic{Atomic::Exchange, Atomic::Device, {Operand}}},
      {"atomicExch_block/2", Atomic{Atomic::Exchange, Atomic::Block, {Operand}}},
      {"atomicExch_system/2", Atomic{Atomic::Exchange, Atomic::System, {Operand}}},
      {"atomicCAS/3", Atomic{Atomic::Update, Atomic::Device, {Other, Operand}}},
      {"atomicCAS_block/3", Atomic{Atomic::Update, Atomic::Block, {Other, Operand}}},
      {"atomicCAS_system/3", Atomic{Atomic::Update, Atomic::System, {Other, Operand}}},
      {"gpuAtomic{Add,AddNoReturn,Mul,Min,Max}/2",
       Atomic{Atomic::Update, Atomic::Device, {Operand}}},

      {"__nv_atomic_{,fetch_}{add,sub,and,or,xor,min,max}", ordered(Atomic::Update, {Operand})},
      {"__nv_atomic_load", ordered(Atomic::Load, {ResultAt})},
      {"__nv_atomic_load_n", ordered(Atomic::Load, {})},
      {"__nv_atomic_store", ordered(Atomic::Exchange, {OperandAt})},
      {"__nv_atomic_{store,exchange}_n", ordered(Atomic::Exchange, {Operand})},
      {"__nv_atomic_exchange", ordered(Atomic::Exchange, {OperandAt, ResultAt})},
      {"__nv_atomic_compare_exchange",
       ordered(Atomic::Update, {ExpectedAt, OperandAt, Other, Order})},
      {"__nv_atomic_compare_exchange_n",
       ordered(Atomic::Update, {ExpectedAt, Operand, Other, Order})},

      {"{cuda,std}::atomic{,_ref}::*", Device::AtomicObject},
      {"std::{atomic_flag,__atomic_{,ref_}{common,arithmetic,bitwise,pointer,impl}}::*",
       Device::AtomicObject},
      {"std::__atomic_base{,_ref,_core,_storage,_arithmetic,_bitwise}::*", Device::AtomicObject},
      {"std::atomic_{load,store,exchange,fetch_{add,sub,and,or,xor}}{,_explicit}",
       Device::AtomicObject},
      {"std::{atomic_flag,__atomic_{,ref_}common,__atomic_base{,_ref,_core}}::wait",
       Sync::MayOrder},
  };
}

Rows deviceRows() {
  using enum Device;
  using enum Sync;
  return {
      {"{__trap,__assert_fail}", Trap},
      {"__cvta_generic_to_{global,shared,constant,local,grid_constant}/1", ConvertAddress},
      {"__cvta_{global,shared,constant,local,grid_constant}_to_generic/1", ConvertAddress},
      {"__ld{g,ca,cg,cs,lu}/1", Load},
      {"__ldcv/1", VolatileLoad},
      {"__st{wb,cg,cs,wt}/2", Store},
      {"curand_init", AdvanceGenerator},
      {"{curand{,4,_poisson{,4},_discrete{,4}},skipahead{,_sequence,_subsequence}}",
       AdvanceGenerator},
      {"curand_uniform{,_double}", DrawUniform},
      {"curand_{uniform{2,4},{normal,log_normal}{,2,4}}{,_double}", AdvanceGenerator},
      {"surf{{1D,2D,Cubemap}{,Layered},3D}write", WriteSurface},
      {"nvcuda::wmma::load_matrix_sync/{3,4}", LoadFragment},
      {"nvcuda::wmma::store_matrix_sync/{3,4}", StoreFragment},

      {"__syncthreads{,_and,_or,_count}", BlockBarrier},
      {"cub::Block{AdjacentDifference,Discontinuity,Exchange,Histogram,Load,Store,Shuffle}::*",
       BlockPrimitive},
      {"cub::Block{MergeSort{,Strategy},Radix{Sort,Rank{,Match}},Reduce,RunLengthDecode,Scan}::*",
       BlockPrimitive},
      {"cub::Warp{Exchange,Load,MergeSort,Reduce,Scan,Store}::*", WarpPrimitive},

      {"{__syncwarp,__{all,any,uni,ballot,match{,32,64}_{any,all}}_sync}", Warp::Vote},
      {"__reduce_{add,min,max,and,or,xor}_sync", Warp::Vote},
      {"{__shfl_sync,cooperative_groups::shfl}", Warp::Shuffle},
      {"{__shfl_up_sync,cooperative_groups::shfl_up}", Warp::ShuffleUp},
      {"{__shfl_down_sync,cooperative_groups::shfl_down}", Warp::ShuffleDown},
      {"{__shfl_xor_sync,cooperative_groups::shfl_xor}", Warp::ShuffleXor},
      {"cooperative_groups::{any,all,ballot,match_{any,all}}", Warp::Vote},
  };
}

/// The methods of the groups are listed as if they were functions of the namespace.
Rows groupRows() {
  using enum Group;
  return {
      {"cooperative_groups::{,experimental::}{this_thread_block,tiled_partition/1}", Make},
      {"cooperative_groups::{this_{grid,cluster,multi_grid},coalesced_threads}", Make},
      {"cooperative_groups::{{binary,labeled}_partition,operator=}", Make},
      {"cooperative_groups::{,operator }{thread_block_tile,coalesced_group}", Make},
      {"cooperative_groups::this_thread", MakeOfThread},
      {"cooperative_groups::tiled_partition/2", Partition},
      {"cooperative_groups::{sync,synchronize}", Group::Sync},
      {"cooperative_groups::barrier_arrive", Arrive},
      {"cooperative_groups::barrier_wait", Wait},
      {"cooperative_groups::map_shared_rank", MapShared},
      {"cooperative_groups::{reduce,{in,ex}clusive_scan}", Collective},
      {"cooperative_groups::{is_valid,query_shared_rank}", General::Plain},
      {"cooperative_groups::{{num,dim}_clusters,cluster_{rank,index},get_type}", General::Plain},

      {"cooperative_groups::{,details::invoke_one_impl::}invoke_one{,_broadcast}", General::Walked},
      {"cooperative_groups::details::_coalesced_group_data_access::get_mask", General::Plain},
      {"cooperative_groups::details::elect_one", Elect},
      {"cooperative_groups::details::tile::_{native,intrinsic_compat,memory}_shuffle::shfl",
       Broadcast},

      {"cooperative_groups::thread_rank", Rank},
      {"cooperative_groups::{size,num_threads,group_size}", Size},
      {"cooperative_groups::meta_group_rank", MetaRank},
      {"cooperative_groups::meta_group_size", MetaSize},
      {"cooperative_groups::block_rank", BlockRank},
      {"cooperative_groups::num_blocks", Blocks},
      {"cooperative_groups::thread_index", ThreadIndex},
      {"cooperative_groups::block_index", BlockIndex},
      {"cooperative_groups::group_index", GroupIndex},
      {"cooperative_groups::dim_threads", ThreadExtent},
      {"cooperative_groups::dim_blocks", BlockExtent},
      {"cooperative_groups::group_dim", GroupExtent},
  };
}

using Names = std::vector<std::string>;

bool isListed(const Names &names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool isWithin(const Names &scopes, std::string_view scope) {
  return std::ranges::any_of(scopes, [&](const auto &outer) { return scope.starts_with(outer); });
}

} // namespace

const std::vector<LibraryRow> &libraryRows() {
  static const Rows rows = [] {
    Rows all;
    for (const auto part : {commonRows, hostRows, containerRows, algorithmRows, atomicRows,
                            deviceRows, groupRows, orderRows, torchRows})
      std::ranges::move(part(), std::back_inserter(all));
    return all;
  }();
  return rows;
}

std::vector<std::string> variantsOf(std::string_view names) {
  const size_t open = names.find('{');
  if (open == std::string_view::npos)
    return {std::string(names)};
  Names choices;
  size_t at = open;
  for (size_t start = open + 1, depth = 1; depth > 0;) {
    const char letter = names.at(++at);
    if (depth == 1 && (letter == ',' || letter == '}')) {
      std::ranges::move(variantsOf(names.substr(start, at - start)), std::back_inserter(choices));
      start = at + 1;
    }
    if (letter == '{' || letter == '}')
      depth = letter == '{' ? depth + 1 : depth - 1;
  }
  Names variants;
  for (const std::string &rest : variantsOf(names.substr(at + 1)))
    for (const std::string &choice : choices)
      variants.push_back(std::string(names.substr(0, open)).append(choice).append(rest));
  return variants;
}

const Model *findModel(std::string_view scope, std::string_view name, size_t parameters) {
  static const auto byName = [] {
    std::unordered_map<std::string, const Model *> index;
    for (const LibraryRow &row : libraryRows())
      for (std::string &variant : variantsOf(row.names))
        index.emplace(std::move(variant), &row.model);
    return index;
  }();
  const std::string qualified = std::string(scope).append(name);
  for (const std::string &key :
       {qualified + "/" + std::to_string(parameters), qualified, std::string(scope) + "*"})
    if (const auto found = byName.find(key); found != byName.end())
      return found->second;
  return nullptr;
}

bool isWalked(const Model *model) {
  const auto *general = std::get_if<General>(model);
  return general != nullptr && *general == General::Walked;
}

bool mayOrderAccesses(const Model &model) {
  if (const auto *group = std::get_if<Group>(&model))
    return *group == Group::Sync || *group == Group::Collective || *group == Group::Wait;
  if (const auto *host = std::get_if<Host>(&model))
    return *host == Host::Waits || *host == Host::Joins;
  if (std::holds_alternative<TensorOperation>(model) || std::holds_alternative<TorchRuntime>(model))
    return true;
  return std::holds_alternative<Sync>(model) || std::holds_alternative<Warp>(model) ||
         std::holds_alternative<Fence>(model) || std::holds_alternative<Phase>(model) ||
         std::holds_alternative<Transfer>(model) || std::holds_alternative<Pipeline>(model);
}

Library libraryOfScope(std::string_view scope) {
  using Entry = std::pair<std::string_view, Library>;
  constexpr auto namespaces = std::to_array<Entry>({{"std::", Library::Standard},
                                                    {"__", Library::Standard},
                                                    {"nvcuda::", Library::Standard},
                                                    {"nv::", Library::Standard},
                                                    {"nvtx3::", Library::Standard},
                                                    {"thrust::", Library::Thrust},
                                                    {"cub::", Library::Cub},
                                                    {"cooperative_groups::", Library::Groups}});
  for (const auto &[outer, library] : namespaces)
    if (scope.starts_with(outer))
      return library;
  return Library::Other;
}

bool isWorthParsing(std::string_view scope) {
  static const Names large =
      variantsOf("{cuda,at,c10,caffe2,torch,pybind11,cute,cutlass,Kokkos,Eigen,boost,absl,fmt,"
                 "spdlog,nlohmann,google,testing,cv,tbb,oneapi}::");
  static const Names parts = variantsOf("{cuda::stream_ref,cutlass::arch}::");
  return !isWithin(large, scope) || isWithin(parts, scope);
}

GroupKind groupKindOf(std::string_view className) {
  static const std::vector<std::pair<Names, GroupKind>> kinds{
      {variantsOf("thread_group{,_base}"), GroupKind::Any},
      {{"thread_block"}, GroupKind::Block},
      {{"grid_group"}, GroupKind::Grid},
      {{"coalesced_group"}, GroupKind::Coalesced},
      {{"cluster_group"}, GroupKind::Cluster},
      {{"multi_grid_group"}, GroupKind::Other},
      {variantsOf("{{,internal_,__single_warp_,__multi_warp_}thread_block_tile,"
                  "thread_block_tile_impl,__{,static_size_,static_parent_}thread_block_tile_base,"
                  "__static_size_{,multi_warp_}tile_base}"),
       GroupKind::Tile}};
  for (const auto &[names, kind] : kinds)
    if (isListed(names, className))
      return kind;
  return GroupKind::None;
}

bool isMeansToWait(std::string_view className) {
  static const Names classes =
      variantsOf("{CU{stream,event}_st,nvcuda::experimental::{awbarrier,pipeline},"
                 "cuda::{barrier,latch,counting_semaphore,pipeline{,_shared_state}},"
                 "std::{barrier,latch,counting_semaphore,__{barrier,latch}_base,"
                 "__atomic_semaphore{,_base}}}");
  return isListed(classes, className);
}

bool isSharedGeneratorState(std::string_view className) { return className == "curandStateMtgp32"; }

bool isGeneratorState(std::string_view className) {
  static const Names classes =
      variantsOf("curandState{XORWOW,MRG32k3a,Philox4_32_10,{,Scrambled}Sobol{32,64},Test}");
  return isListed(classes, className);
}

} // namespace warplint
