#include "engine/decide/Certainty.h"
#include "rules/Check.h"

namespace warplint {
namespace {

constexpr std::array kindNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                               "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

/// Nothing for memory that both sides can claim, or that is out of sight.
std::optional<bool> isOnDevice(const Object &object) {
  if (object.space == Space::Device || object.space == Space::Pool ||
      object.space == Space::Constant)
    return true;
  return object.space == Space::Host || (object.space == Space::Pinned && !object.isMapped)
             ? std::optional(false)
             : std::nullopt;
}

/// Code out of sight chooses between kinds for the same pointers, so it may know where they live.
bool isOneOfSeveralKinds(const Walk &walk, const Copy &copy) {
  return copy.condition.has(trait::opaque) &&
         llvm::any_of(walk.all<Copy>(), [&](const Copy &other) {
           return other.frame == copy.frame && other.source == copy.source &&
                  other.sourceBytes == copy.sourceBytes && other.direction != copy.direction &&
                  excludes(other.condition, copy.condition);
         });
}

void checkSide(const Trace &trace, const Walk &walk, Reporter &reporter, const Copy &copy,
               bool isSource) {
  const bool isFill = !copy.source.exists();
  const auto kind = static_cast<unsigned>(copy.direction.value_or(Direction::HostToDevice));
  const bool claimsDevice = (kind & (isSource ? 2U : 1U)) != 0;
  for (const Target &target :
       certainTargets(isSource ? copy.source : copy.destination, copy.condition)) {
    const Object &object = trace.objects[target.object];
    if (isOnDevice(object).value_or(claimsDevice) == claimsDevice ||
        (isFill && object.space != Space::Host) ||
        reporter.hasReported(copy.site, Severity::Error) || isOneOfSeveralKinds(walk, copy) ||
        !reporter.solver.isPossible(copy.condition))
      continue;
    // Only pageable memory that is said to be the device's makes the call fail on current drivers.
    const Severity severity = object.space == Space::Host ? Severity::Error : Severity::Warning;
    Diagnostic finding = reporter.report(
        severity, copy.site, "'{0}' is told that its {1} is on the {2}, but it is {3}",
        copy.function, isSource ? "source" : "destination", claimsDevice ? "device" : "host",
        reporter.describe(target.object));
    finding.callChain(copy)
        .note(object.site, "it is made here")
        .evidence("memory", std::string(nameOf(object.space)));
    if (claimsDevice &&
        llvm::StringRef(copy.function).contains(isSource ? "FromSymbol" : "ToSymbol")) {
      finding.note(copy.site, "pass the device variable itself, not its name or its address");
    } else if (isFill) {
      finding.note(copy.site, "use 'memset' for host memory");
    } else {
      finding.evidence("kind", kindNames[kind])
          .note(copy.site,
                "correct the kind or the order of the pointers, or pass 'cudaMemcpyDefault'");
    }
  }
}

void checkMemcpyDirection(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks)
    for (const Copy &copy : walk.all<Copy>())
      if (!copy.source.exists() ||
          copy.direction.value_or(Direction::Inferred) != Direction::Inferred)
        for (const bool isSource : {true, false})
          checkSide(trace, walk, reporter, copy, isSource);
}

const RegisterCheck registration({"cuda-memcpy-direction", "memory",
                                  "A copy whose kind contradicts where its pointers live",
                                  checkMemcpyDirection});

} // namespace
} // namespace warplint
