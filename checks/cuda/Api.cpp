#include "cuda/Api.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_map>

namespace warplint {
namespace {

using enum Role;

ApiCall call(std::string_view name, Effect effect, std::vector<Role> roles = {}) {
  ApiCall entry{};
  entry.name = name;
  entry.effect = effect;
  entry.roles = std::move(roles);
  return entry;
}

ApiCall allocates(std::string_view name, Space space, std::string_view releasedBy,
                  std::vector<Role> roles) {
  ApiCall entry = call(name, Effect::Allocate, std::move(roles));
  entry.space = space;
  entry.releasedBy = releasedBy;
  return entry;
}

ApiCall releases(std::string_view name, Space space, std::vector<Role> roles = {Resource}) {
  ApiCall entry = call(name, Effect::Release, std::move(roles));
  entry.space = space;
  return entry;
}

/// Every copy and fill has an `Async` twin, which takes a stream after the same arguments.
void addTransfer(std::vector<ApiCall> &table, std::string_view name, std::string_view asyncName,
                 std::vector<Role> roles, std::optional<warplint::Direction> direction = {},
                 int64_t unit = 1) {
  ApiCall entry = call(name, Effect::Copy, std::move(roles));
  entry.direction = direction;
  entry.unit = unit;
  table.push_back(entry);
  entry.name = asyncName;
  entry.roles.push_back(Stream);
  table.push_back(entry);
}

void addTransfers(std::vector<ApiCall> &table) {
  using Way = warplint::Direction;
  const std::vector plain{Destination, Source, Bytes};
  const std::vector fill{Destination, Other, Bytes};
  addTransfer(table, "cudaMemcpy", "cudaMemcpyAsync", {Destination, Source, Bytes, Direction});
  addTransfer(table, "cudaMemcpy2D", "cudaMemcpy2DAsync",
              {Destination, DestinationPitch, Source, SourcePitch, Bytes, Rows, Direction});
  addTransfer(table, "cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync",
              {Destination, Source, Bytes, DestinationOffset, Direction});
  addTransfer(table, "cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync",
              {Destination, Source, Bytes, SourceOffset, Direction});
  addTransfer(table, "cudaMemcpyPeer", "cudaMemcpyPeerAsync",
              {Destination, Other, Source, Other, Bytes}, Way::DeviceToDevice);
  addTransfer(table, "cudaMemcpy2DToArray", "cudaMemcpy2DToArrayAsync",
              {Destination, Other, Other, Source, SourcePitch, Bytes, Rows, Direction});
  addTransfer(table, "cudaMemcpy2DFromArray", "cudaMemcpy2DFromArrayAsync",
              {Destination, DestinationPitch, Source, Other, Other, Bytes, Rows, Direction});
  addTransfer(table, "cuMemcpyPeer", "cuMemcpyPeerAsync",
              {Destination, Other, Source, Other, Bytes}, Way::DeviceToDevice);
  addTransfer(table, "cudaMemset", "cudaMemsetAsync", fill);
  addTransfer(table, "cudaMemset2D", "cudaMemset2DAsync",
              {Destination, DestinationPitch, Other, Bytes, Rows});
  addTransfer(table, "cuMemcpy", "cuMemcpyAsync", plain, Way::Inferred);
  addTransfer(table, "cuMemcpyHtoD", "cuMemcpyHtoDAsync", plain, Way::HostToDevice);
  addTransfer(table, "cuMemcpyDtoH", "cuMemcpyDtoHAsync", plain, Way::DeviceToHost);
  addTransfer(table, "cuMemcpyDtoD", "cuMemcpyDtoDAsync", plain, Way::DeviceToDevice);
  addTransfer(table, "cuMemsetD8", "cuMemsetD8Async", fill);
  addTransfer(table, "cuMemsetD16", "cuMemsetD16Async", fill, {}, 2);
  addTransfer(table, "cuMemsetD32", "cuMemsetD32Async", fill, {}, 4);
}

/// The calls that make a kind of handle, each into its first argument, and the one that ends it.
struct HandleKind {
  std::string_view noun;
  std::string_view destroy;
  std::vector<std::string_view> makers;
  std::vector<Role> roles{Out};
};

void addHandles(std::vector<ApiCall> &table) {
  const std::vector<HandleKind> kinds{
      {"graph", "cudaGraphDestroy", {"cudaGraphCreate", "cudaGraphClone"}},
      {"graph", "cuGraphDestroy", {"cuGraphCreate"}},
      {"executable graph",
       "cudaGraphExecDestroy",
       {"cudaGraphInstantiate", "cudaGraphInstantiateWithFlags", "cudaGraphInstantiateWithParams"},
       {Out, Graph}},
      {"executable graph",
       "cuGraphExecDestroy",
       {"cuGraphInstantiate", "cuGraphInstantiateWithFlags"},
       {Out, Graph}},
      {"array", "cudaFreeArray", {"cudaMallocArray", "cudaMalloc3DArray"}},
      {"array", "cuArrayDestroy", {"cuArrayCreate", "cuArray3DCreate"}},
      {"mipmapped array", "cudaFreeMipmappedArray", {"cudaMallocMipmappedArray"}},
      {"texture object", "cudaDestroyTextureObject", {"cudaCreateTextureObject"}},
      {"surface object", "cudaDestroySurfaceObject", {"cudaCreateSurfaceObject"}},
      {"memory pool", "cudaMemPoolDestroy", {"cudaMemPoolCreate"}},
      {"cuBLAS handle", "cublasDestroy", {"cublasCreate"}},
      {"cuBLASLt handle", "cublasLtDestroy", {"cublasLtCreate"}},
      {"cuFFT plan",
       "cufftDestroy",
       {"cufftCreate", "cufftPlan1d", "cufftPlan2d", "cufftPlan3d", "cufftPlanMany"}},
      {"cuRAND generator",
       "curandDestroyGenerator",
       {"curandCreateGenerator", "curandCreateGeneratorHost"}},
      {"cuSPARSE handle", "cusparseDestroy", {"cusparseCreate"}},
      {"cuSOLVER handle", "cusolverDnDestroy", {"cusolverDnCreate"}},
      {"cuSOLVER handle", "cusolverSpDestroy", {"cusolverSpCreate"}},
      {"cuDNN handle", "cudnnDestroy", {"cudnnCreate"}},
      {"cuDNN descriptor", "cudnnDestroyTensorDescriptor", {"cudnnCreateTensorDescriptor"}},
      {"cuDNN descriptor", "cudnnDestroyFilterDescriptor", {"cudnnCreateFilterDescriptor"}},
      {"cuDNN descriptor",
       "cudnnDestroyConvolutionDescriptor",
       {"cudnnCreateConvolutionDescriptor"}},
      {"NCCL communicator", "ncclCommDestroy", {"ncclCommInitRank", "ncclCommInitRankConfig"}},
      {"NVRTC program", "nvrtcDestroyProgram", {"nvrtcCreateProgram"}},
  };
  for (const auto &[noun, destroy, makers, roles] : kinds) {
    for (const std::string_view maker : makers) {
      table.push_back(allocates(maker, Space::Handle, destroy, roles));
      table.back().noun = noun;
    }
    table.push_back(releases(destroy, Space::Handle,
                             {destroy == "nvrtcDestroyProgram" ? ResourceAddress : Resource}));
  }
  table.push_back(releases("ncclCommAbort", Space::Handle));
  for (const auto &[name, destroy] : {std::pair("cudaStreamEndCapture", "cudaGraphDestroy"),
                                      std::pair("cuStreamEndCapture", "cuGraphDestroy")}) {
    table.push_back(allocates(name, Space::Handle, destroy, {Stream, Out}));
    table.back().effect = Effect::EndCapture;
    table.back().noun = "graph";
  }
}

void addQueuedWork(std::vector<ApiCall> &table) {
  for (const char *name : {"cudaMemPrefetchAsync", "cuMemPrefetchAsync", "cudaMemcpy3DPeerAsync",
                           "cudaMemset3DAsync", "cuMemcpy2DAsync", "cuMemcpy3DAsync"})
    table.push_back(call(name, Effect::Enqueue));
  std::vector launch(8, Other);
  launch.push_back(Stream);
  table.insert(table.end(), {call("cuLaunchKernel", Effect::Enqueue, launch),
                             call("cuLaunchCooperativeKernel", Effect::Enqueue, launch),
                             call("cudaStreamAttachMemAsync", Effect::Enqueue, {Stream}),
                             call("cudaGraphLaunch", Effect::LaunchGraph, {Graph, Stream}),
                             call("cuGraphLaunch", Effect::LaunchGraph, {Graph, Stream}),
                             call("cudaMemcpy3D", Effect::Copy3D, {Config}),
                             call("cudaMemcpy3DAsync", Effect::Copy3D, {Config, Stream})});
}

std::vector<ApiCall> buildTable() {
  const std::vector launch{Kernel, Grid, Block, Arguments, SharedBytes, Stream};
  std::vector<ApiCall> table{
      allocates("cudaMalloc", Space::Device, "cudaFree", {Out, Bytes}),
      allocates("cudaMallocPitch", Space::Device, "cudaFree", {Out, OutPitch, Bytes, Rows}),
      allocates("cudaMalloc3D", Space::Device, "cudaFree", {Out}),
      allocates("cudaMallocManaged", Space::Managed, "cudaFree", {Out, Bytes}),
      allocates("cudaMallocHost", Space::Pinned, "cudaFreeHost", {Out, Bytes}),
      allocates("cudaHostAlloc", Space::Pinned, "cudaFreeHost", {Out, Bytes}),
      allocates("cudaMallocAsync", Space::Pool, "cudaFreeAsync", {Out, Bytes}),
      allocates("cudaMallocFromPoolAsync", Space::Pool, "cudaFreeAsync", {Out, Bytes}),
      allocates("cuMemAlloc", Space::Device, "cuMemFree", {Out, Bytes}),
      allocates("cuMemAllocPitch", Space::Device, "cuMemFree", {Out, OutPitch, Bytes, Rows}),
      allocates("cuMemAllocManaged", Space::Managed, "cuMemFree", {Out, Bytes}),
      allocates("cuMemAllocHost", Space::Pinned, "cuMemFreeHost", {Out, Bytes}),
      allocates("cuMemHostAlloc", Space::Pinned, "cuMemFreeHost", {Out, Bytes}),
      allocates("cuMemAllocAsync", Space::Pool, "cuMemFreeAsync", {Out, Bytes}),
      allocates("cuMemAllocFromPoolAsync", Space::Pool, "cuMemFreeAsync", {Out, Bytes}),
      allocates("cudaStreamCreate", Space::Stream, "cudaStreamDestroy", {Out}),
      allocates("cudaStreamCreateWithFlags", Space::Stream, "cudaStreamDestroy", {Out, Flags}),
      allocates("cudaStreamCreateWithPriority", Space::Stream, "cudaStreamDestroy", {Out, Flags}),
      allocates("cuStreamCreate", Space::Stream, "cuStreamDestroy", {Out, Flags}),
      allocates("cuStreamCreateWithPriority", Space::Stream, "cuStreamDestroy", {Out, Flags}),
      allocates("cudaEventCreate", Space::Event, "cudaEventDestroy", {Out}),
      allocates("cudaEventCreateWithFlags", Space::Event, "cudaEventDestroy", {Out}),
      allocates("cuEventCreate", Space::Event, "cuEventDestroy", {Out}),

      releases("cudaFree", Space::Device),
      releases("cudaFreeHost", Space::Pinned),
      releases("cudaFreeAsync", Space::Pool, {Resource, Stream}),
      releases("cuMemFree", Space::Device),
      releases("cuMemFreeHost", Space::Pinned),
      releases("cuMemFreeAsync", Space::Pool, {Resource, Stream}),
      releases("cudaStreamDestroy", Space::Stream),
      releases("cuStreamDestroy", Space::Stream),
      releases("cudaEventDestroy", Space::Event),
      releases("cuEventDestroy", Space::Event),

      call("cudaHostRegister", Effect::Register, {Resource}),
      call("cuMemHostRegister", Effect::Register, {Resource}),
      call("cudaHostGetDevicePointer", Effect::MapToDevice, {Out, Resource}),
      call("cuMemHostGetDevicePointer", Effect::MapToDevice, {Out, Resource}),
      call("cudaGetSymbolAddress", Effect::MapToDevice, {Out, Resource}),

      call("cudaLaunchKernel", Effect::Launch, launch),
      call("cudaLaunchCooperativeKernel", Effect::Launch, launch),
      call("cudaLaunchKernelEx", Effect::LaunchWithConfig, {Config, Kernel}),
      call("cudaLaunchKernelExC", Effect::LaunchWithConfig, {Config, Kernel, Arguments}),

      call("cudaEventRecord", Effect::RecordEvent, {Event, Stream}),
      call("cudaEventRecordWithFlags", Effect::RecordEvent, {Event, Stream}),
      call("cuEventRecord", Effect::RecordEvent, {Event, Stream}),
      call("cuEventRecordWithFlags", Effect::RecordEvent, {Event, Stream}),
      call("cudaStreamWaitEvent", Effect::StreamWaitsForEvent, {Stream, Event}),
      call("cuStreamWaitEvent", Effect::StreamWaitsForEvent, {Stream, Event}),
      call("cudaDeviceSynchronize", Effect::Wait),
      call("cudaThreadSynchronize", Effect::Wait),
      call("cuCtxSynchronize", Effect::Wait),
      call("cudaStreamSynchronize", Effect::Wait, {Stream}),
      call("cuStreamSynchronize", Effect::Wait, {Stream}),
      call("cudaEventSynchronize", Effect::Wait, {Event}),
      call("cuEventSynchronize", Effect::Wait, {Event}),
      call("cudaStreamQuery", Effect::Query, {Stream}),
      call("cuStreamQuery", Effect::Query, {Stream}),
      call("cudaEventQuery", Effect::Query, {Event}),
      call("cuEventQuery", Effect::Query, {Event}),
      call("cudaEventElapsedTime", Effect::ReadEventTime, {Out, EarlierEvent, Event}),
      call("cuEventElapsedTime", Effect::ReadEventTime, {Out, EarlierEvent, Event}),
      call("cudaStreamBeginCapture", Effect::BeginCapture, {Stream}),
      call("cudaStreamBeginCaptureToGraph", Effect::BeginCapture, {Stream}),
      call("cuStreamBeginCapture", Effect::BeginCapture, {Stream}),

      call("cudaDeviceReset", Effect::Reset),
      call("cudaThreadExit", Effect::Reset),
      call("cuCtxDestroy", Effect::Reset),
      call("cuDevicePrimaryCtxReset", Effect::Reset),
      call("cuDevicePrimaryCtxRelease", Effect::Reset),
      call("cudaGetLastError", Effect::GetLastError),
      call("cudaPeekAtLastError", Effect::PeekAtLastError),
      call("cudaGetDeviceProperties", Effect::GetProperties, {Out}),
      call("cudaDeviceGetAttribute", Effect::GetAttribute, {Out, Attribute}),
      call("cuDeviceGetAttribute", Effect::GetAttribute, {Out, Attribute}),
      call("cudaFuncSetAttribute", Effect::SetKernelAttribute, {Kernel, Attribute, Bytes}),
  };
  addTransfers(table);
  addHandles(table);
  addQueuedWork(table);
  return table;
}

} // namespace

std::string_view nameOf(Space space) {
  constexpr std::array<std::string_view, 14> names{
      "unknown", "pageable", "pinned", "managed", "device", "stream-ordered", "shared",
      "local",   "constant", "heap",   "stream",  "event",  "handle",         "function"};
  return names[static_cast<size_t>(space)];
}

bool isCudaMemory(Space space) {
  return space == Space::Pinned || space == Space::Managed || space == Space::Device ||
         space == Space::Pool;
}

bool isHandle(Space space) {
  return space == Space::Stream || space == Space::Event || space == Space::Handle;
}

std::optional<size_t> ApiCall::indexOf(Role role) const {
  const auto found = std::ranges::find(roles, role);
  return found == roles.end() ? std::nullopt
                              : std::optional(static_cast<size_t>(found - roles.begin()));
}

std::string_view withoutVersionSuffix(std::string_view name) {
  for (const std::string_view suffix : {"_ptsz", "_ptds", "_v2", "_v3", "_v4"})
    if (name.ends_with(suffix))
      name.remove_suffix(suffix.size());
  return name;
}

const ApiCall *findApiCall(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, ApiCall> index;
    for (const ApiCall &entry : buildTable())
      index.emplace(entry.name, entry);
    return index;
  }();
  const auto found = byName.find(withoutVersionSuffix(name));
  return found == byName.end() ? nullptr : &found->second;
}

StatusKind statusKindOf(std::string_view enumeration) {
  if (enumeration == "cudaError")
    return StatusKind::Runtime;
  constexpr auto others = std::to_array<std::string_view>(
      {"cudaError_enum", "cublasStatus_t", "cufftResult_t", "curandStatus", "cusparseStatus_t",
       "cusolverStatus_t", "cudnnStatus_t", "ncclResult_t", "nvrtcResult", "nvJitLinkResult",
       "nvjpegStatus_t", "NppStatus", "cutensorStatus_t"});
  return std::ranges::find(others, enumeration) == others.end() ? StatusKind::None
                                                                : StatusKind::Other;
}

bool hasCudaPrefix(std::string_view function) {
  constexpr auto prefixes = std::to_array<std::string_view>(
      {"cu", "cuda", "cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn", "cutensor",
       "nccl", "nvrtc", "nvJitLink", "nvjpeg", "nvtx", "nvml", "nppi", "npps"});
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
    return function.starts_with(prefix) && function.size() > prefix.size() &&
           std::isupper(static_cast<unsigned char>(function[prefix.size()])) != 0;
  });
}

bool hasHint(std::string_view function, NameHint hint) {
  using enum NameHint;
  constexpr auto words =
      std::to_array<std::pair<std::string_view, NameHint>>({{"Destroy", Releases},
                                                            {"Free", Releases},
                                                            {"Unregister", Releases},
                                                            {"Callback", KeepsArguments},
                                                            {"HostFunc", KeepsArguments},
                                                            {"UserObject", KeepsArguments},
                                                            {"Node", KeepsArguments},
                                                            {"Nodes", KeepsArguments},
                                                            {"Memcpy", Waits},
                                                            {"Synchronize", Waits},
                                                            {"Async", Returns},
                                                            {"Advise", Returns},
                                                            {"Attribute", Returns},
                                                            {"Attributes", Returns},
                                                            {"Attribute", Inspects},
                                                            {"Attributes", Inspects},
                                                            {"GetError", SpellsOut}});
  return std::ranges::any_of(words, [&](const auto &entry) {
    const size_t start = entry.second == hint ? function.find(entry.first) : std::string_view::npos;
    if (start == std::string_view::npos)
      return false;
    const std::string_view rest = function.substr(start + entry.first.size());
    return rest.empty() || std::islower(static_cast<unsigned char>(rest.front())) == 0;
  });
}

} // namespace warplint
