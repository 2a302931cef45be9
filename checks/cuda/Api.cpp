#include "cuda/Api.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_map>

namespace warplint {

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
    std::unordered_map<std::string_view, const ApiCall *> index;
    for (const ApiCall &entry : apiCalls())
      index.emplace(entry.name, &entry);
    return index;
  }();
  const auto found = byName.find(withoutVersionSuffix(name));
  return found == byName.end() ? nullptr : found->second;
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
  // Every word of a project is asked about.
  if (!function.starts_with("cu") && !function.starts_with('n'))
    return false;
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
