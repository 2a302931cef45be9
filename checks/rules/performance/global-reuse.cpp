#include "engine/decide/simulate/Witness.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {
namespace {

/// Below this, the cache does about as well as shared memory would.
constexpr int64_t fewestLoads = 8;
constexpr size_t fewestElements = 32;

struct Traffic {
  const Step *first = nullptr;
  /// A warp's lanes share one load of an address.
  int64_t loads = 0;
  llvm::DenseSet<int64_t> addresses;
  bool isExcluded = false;
};

void inspectReuse(const Execution &execution, Reporter &reporter) {
  const Block &block = execution.blocks.front();
  std::map<ObjectId, Traffic> traffic;
  for (const Step &step : block.steps) {
    const auto *access = step.as<Access>();
    if (access == nullptr || !execution.isGlobal(*access))
      continue;
    Traffic &buffer = traffic[access->object];
    buffer.isExcluded = buffer.isExcluded || access->writes() || access->width() == 0 ||
                        (step.offset().basis & basis::data) != 0;
    buffer.first = buffer.first != nullptr ? buffer.first : &step;
    for (size_t first = 0; first < execution.threads && !buffer.isExcluded; first += warpSize) {
      llvm::SmallDenseSet<int64_t, 64> request;
      for (size_t thread = first; thread < std::min<size_t>(first + warpSize, execution.threads);
           ++thread)
        if (step.reach->sure[thread] && step.offset()[thread] >= 0)
          request.insert(step.offset()[thread]);
      buffer.loads += request.size();
      buffer.addresses.insert_range(request);
    }
  }
  for (const auto &[object, buffer] : traffic) {
    if (buffer.isExcluded || buffer.addresses.size() < fewestElements)
      continue;
    const Access &access = *buffer.first->as<Access>();
    const int64_t times = buffer.loads / buffer.addresses.size();
    if (times < fewestLoads || reporter.hasReported(access.site))
      continue;
    Diagnostic finding = reporter.report(Severity::Advice, access.site,
                                         "a block loads each element of {0} about {1} times",
                                         reporter.nameOf(object), times);
    finding.callChain(access).evidence("loads", times);
    noteLaunch(finding, execution, {&block, buffer.first, 0});
    finding.note(access.site, "load a tile into shared memory once, and read it from there");
  }
}

const RegisterCheck registration({"cuda-global-reuse", "performance",
                                  "Data that a block loads again and again; off by default",
                                  nullptr, inspectReuse, false});

} // namespace
} // namespace warplint
