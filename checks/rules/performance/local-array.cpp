#include "engine/decide/simulate/Replays.h"
#include "engine/symbolic/Polynomial.h"
#include "rules/Check.h"

#include <set>

namespace warplint {
namespace {

/// Up to this many elements, a stack frame costs too little to mention.
constexpr int64_t fewElements = 4;
/// A loop that reads an array this short in order cannot run longer, so it is unrolled.
constexpr int64_t shortSweep = 8;
constexpr int64_t mostSelects = 64;
/// A thread has 255 registers.
constexpr int64_t tooManyElements = 256;
/// What a compiler cannot know, however much it inlines and unrolls.
constexpr Traits runTime =
    trait::anyThread | trait::anyBlock | trait::parameter | trait::data | trait::rolled;

struct Usage {
  const Walk *kernel = nullptr;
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

/// `c ? a[1] : a[2]` loads both and chooses between the values.
bool readsOneOfTwo(const Access &access) {
  const Term offset = access.offset;
  return !access.writes() && offset.is(Op::Select) && !offset[1].has(runTime) &&
         !offset[2].has(runTime);
}

/// ptxas turns a few dynamic subscripts of 4-byte elements into chains of selects, and gives an
/// array an address only when it would need many of them, or a new one in each turn of a loop.
const Access *dynamicSubscript(const Object &array, const Usage &usage, int64_t elements) {
  const bool canSelect = array.elementSize == 4 || array.elementSize > 8;
  llvm::DenseSet<Term> subscripts;
  unsigned filledAtDepth = 0;
  for (const Access *access : usage.accesses) {
    const Term offset = access->offset;
    if (!offset.has(runTime) || readsOneOfTwo(*access)) {
      filledAtDepth = access->writes() ? access->loopDepth : filledAtDepth;
      continue;
    }
    subscripts.insert(
        Polynomial(offset).filter([](const auto &part) { return !part.factors.empty(); }).toTerm());
    const bool isShortSweep = elements <= shortSweep && !offset.has(runTime & ~trait::rolled) &&
                              !offset.has(trait::unknown);
    const bool isNewEachTurn =
        offset.has(trait::rolled) && access->loopDepth > 0 &&
        (access->writes() || (access->loopDepth > filledAtDepth && !isShortSweep));
    const auto selects = static_cast<int64_t>(subscripts.size());
    if (!canSelect || isNewEachTurn || (selects > 2 && selects * elements > mostSelects))
      return access;
  }
  return nullptr;
}

void checkArray(const Trace &trace, Reporter &reporter, ObjectId id, const Usage &usage) {
  const Object &array = trace.objects[id];
  if (reporter.hasReported(array.site))
    return;
  const auto bytes = static_cast<int64_t>(array.size->value);
  const bool isRead =
      llvm::any_of(usage.accesses, [](const Access *one) { return !one->writes(); });
  const Access *dynamic = dynamicSubscript(array, usage, bytes / array.elementSize);
  const bool isTooLarge = elementsInUse(array, usage) >= tooManyElements;
  if (bytes / array.elementSize <= fewElements || !isRead ||
      (dynamic == nullptr && usage.outOfLine == nullptr && !isTooLarge))
    return;
  Diagnostic finding = reporter.report(Severity::Advice, array.site,
                                       "{0} will live in local memory: {1} bytes a thread",
                                       reporter.nameOf(id, "this array"), bytes);
  finding.evidence("bytes", bytes).replay(replayOf(*usage.kernel, Symptom::LocalArray));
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
  std::map<ObjectId, Usage> usages;
  for (const Walk &walk : trace.walks) {
    if (!walk.isCompilerView)
      continue;
    for (const Access &access : walk.all<Access>())
      if (const Object &object = trace.objects[access.object];
          object.space == Space::Local && object.elementSize > 0) {
        usages[access.object].kernel = &walk;
        usages[access.object].accesses.push_back(&access);
      }
    for (const OutOfLineUse &use : walk.all<OutOfLineUse>())
      if (const auto usage = usages.find(use.object); usage != usages.end())
        usage->second.outOfLine = &use;
  }
  // Of a template's instantiations, the largest is the surest to be in local memory.
  auto arrays = llvm::to_vector_of<ObjectId>(llvm::make_first_range(usages));
  std::ranges::stable_sort(arrays, std::greater(),
                           [&](ObjectId id) { return trace.objects[id].size->value; });
  for (const ObjectId array : arrays)
    checkArray(trace, reporter, array, usages[array]);
}

const RegisterCheck registration({"cuda-local-array", "performance",
                                  "An array that will live in slow local memory", checkLocalArray});

} // namespace
} // namespace warplint
