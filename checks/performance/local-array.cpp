#include "Check.h"

#include <set>

namespace warplint {
namespace {

/// Up to this many elements, a stack frame costs too little to mention.
constexpr int64_t fewElements = 4;
/// A thread has 255 registers.
constexpr int64_t tooManyElements = 256;
/// What a compiler cannot know, however much it inlines and unrolls.
constexpr Traits runTime =
    trait::anyThread | trait::anyBlock | trait::parameter | trait::data | trait::rolled;

struct Usage {
  std::vector<const Access *> accesses;
  const OutOfLineUse *outOfLine = nullptr;
};

int64_t elementsInUse(const Object &array, const Usage &usage) {
  std::set<Wide> elements;
  for (const Access *access : usage.accesses) {
    const Range bytes = access->offset->range;
    if (access->offset.has(runTime | trait::unknown))
      continue;
    const Wide end = std::min(bytes.high + access->width(), array.size->range.high);
    for (Wide at = std::max<Wide>(bytes.low, 0); at < end && elements.size() < tooManyElements;
         at += array.elementSize)
      elements.insert(at / array.elementSize);
  }
  return static_cast<int64_t>(elements.size());
}

/// One dynamic read of 4-byte elements becomes a chain of selects; anything more needs an address.
const Access *dynamicSubscript(const Object &array, const Usage &usage) {
  const bool selectsSuffice = array.elementSize != 1 && array.elementSize != 8;
  const auto found = llvm::find_if(usage.accesses, [&](const Access *access) {
    return access->offset.has(runTime) && (access->isInLoop || !selectsSuffice);
  });
  return found == usage.accesses.end() ? nullptr : *found;
}

void checkArray(const Trace &trace, Reporter &reporter, ObjectId id, const Usage &usage) {
  const Object &array = trace.objects[id];
  if (array.space != Space::Local || array.extents.empty() || array.elementSize == 0 ||
      reporter.hasReported(array.site))
    return;
  const auto bytes = static_cast<int64_t>(array.size->value);
  const bool isRead =
      llvm::any_of(usage.accesses, [](const Access *one) { return !one->writes(); });
  const Access *dynamic = dynamicSubscript(array, usage);
  const bool isTooLarge = elementsInUse(array, usage) >= tooManyElements;
  if (bytes / array.elementSize <= fewElements || !isRead ||
      (dynamic == nullptr && usage.outOfLine == nullptr && !isTooLarge))
    return;
  Diagnostic finding = reporter.report(Severity::Advice, array.site,
                                       "{0} will live in local memory: {1} bytes a thread",
                                       reporter.nameOf(id, "this array"), bytes);
  finding.evidence("bytes", bytes);
  if (usage.outOfLine != nullptr)
    finding
        .note(usage.outOfLine->site, "its address goes to '{0}', which is not inlined",
              usage.outOfLine->function)
        .note(array.site, "let that function be inlined, so that the array can stay in registers");
  else if (dynamic != nullptr)
    finding
        .note(dynamic->site, "the index of {0} is not known at compile time",
              reporter.quote(dynamic->site, "this element"))
        .callChain(*dynamic)
        .note(array.site,
              "index it only in loops with constant bounds, or move it to shared memory");
  else
    finding.note(
        array.site,
        "{0} or more elements are in use, and a thread has 255 registers; work on a smaller tile",
        tooManyElements);
}

void checkLocalArray(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    if (!walk.isCompilerView)
      continue;
    std::map<ObjectId, Usage> usages;
    for (const Access &access : walk.all<Access>())
      usages[access.object].accesses.push_back(&access);
    for (const OutOfLineUse &use : walk.all<OutOfLineUse>())
      usages[use.object].outOfLine = &use;
    for (const auto &[array, usage] : usages)
      checkArray(trace, reporter, array, usage);
  }
}

const RegisterCheck registration({"cuda-local-array", "performance",
                                  "An array that will live in slow local memory", checkLocalArray});

} // namespace
} // namespace warplint
