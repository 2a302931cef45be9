#include "cuda/Architecture.h"

#include <algorithm>
#include <charconv>

namespace warplint {
namespace {

struct Multiprocessor {
  int architecture;
  int64_t threads;
  int64_t optInSharedKiB;
};

constexpr std::array multiprocessors = std::to_array<Multiprocessor>({
    {50, 2048, 48},   {52, 2048, 48},   {53, 2048, 48},   {60, 2048, 48},   {61, 2048, 48},
    {62, 2048, 48},   {70, 2048, 96},   {72, 2048, 96},   {75, 1024, 64},   {80, 2048, 163},
    {86, 1536, 99},   {87, 1536, 163},  {88, 1536, 99},   {89, 1536, 99},   {90, 2048, 227},
    {100, 2048, 227}, {101, 1536, 227}, {103, 2048, 227}, {110, 1536, 227}, {120, 1536, 99},
    {121, 1536, 99},
});

struct Property {
  int64_t attribute;
  std::string_view field;
  int64_t value;
};

constexpr int64_t byArchitecture = 0;
constexpr std::array properties = std::to_array<Property>({
    {1, "maxThreadsPerBlock", maxThreadsPerBlock},
    {2, "maxThreadsDim[0]", maxBlockExtent[0]},
    {3, "maxThreadsDim[1]", maxBlockExtent[1]},
    {4, "maxThreadsDim[2]", maxBlockExtent[2]},
    {5, "maxGridSize[0]", maxGridExtent[0]},
    {6, "maxGridSize[1]", maxGridExtent[1]},
    {7, "maxGridSize[2]", maxGridExtent[2]},
    {8, "sharedMemPerBlock", defaultSharedLimit},
    {9, "totalConstMem", 65'536},
    {10, "warpSize", warpSize},
    {39, "maxThreadsPerMultiProcessor", byArchitecture},
    {97, "sharedMemPerBlockOptin", byArchitecture},
});

const Multiprocessor *multiprocessorOf(int architecture) {
  const auto *found =
      std::ranges::find(multiprocessors, architecture, &Multiprocessor::architecture);
  return found == multiprocessors.end() ? nullptr : found;
}

} // namespace

std::optional<Architecture> Architecture::parse(std::string_view name) {
  if (!name.starts_with("sm_") && !name.starts_with("compute_") && !name.starts_with("lto_"))
    return std::nullopt;
  name.remove_prefix(name.find('_') + 1);
  Architecture result;
  const auto [rest, error] = std::from_chars(name.begin(), name.end(), result.number);
  result.suffix.assign(rest, name.end());
  const bool suffixIsKnown = result.suffix.empty() ||
                             (result.suffix == "a" && result.number >= 90) ||
                             (result.suffix == "f" && result.number >= 100);
  if (error != std::errc() || !suffixIsKnown || multiprocessorOf(result.number) == nullptr)
    return std::nullopt;
  return result;
}

std::optional<int64_t> Architecture::property(std::string_view field) const {
  const auto *found = std::ranges::find(properties, field, &Property::field);
  const Multiprocessor *multiprocessor = multiprocessorOf(number);
  if (found == properties.end() || multiprocessor == nullptr)
    return std::nullopt;
  if (found->value != byArchitecture)
    return found->value;
  return field == "sharedMemPerBlockOptin" ? multiprocessor->optInSharedKiB * 1024
                                           : multiprocessor->threads;
}

std::string_view propertyOfAttribute(int64_t attribute) {
  const auto *found = std::ranges::find(properties, attribute, &Property::attribute);
  return found == properties.end() ? std::string_view() : found->field;
}

} // namespace warplint
