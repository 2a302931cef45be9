#include "engine/decide/kernel/LocalArrays.h"

#include "engine/decide/Exemptions.h"
#include "engine/symbolic/Polynomial.h"

#include <llvm/ADT/DenseSet.h>
#include <set>

namespace warplint {
namespace {

/// Up to this many elements, a stack frame costs too little to mention.
constexpr int64_t fewElements = 4;
/// A loop that reads an array this short in order cannot run longer, so it is unrolled.
constexpr int64_t shortSweep = 8;
constexpr int64_t mostSelects = 64;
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

Verdict<LocalArray> judge(const Object &array, ObjectId id, const Usage &usage) {
  const int64_t elements = static_cast<int64_t>(array.size->value) / array.elementSize;
  if (llvm::all_of(usage.accesses, std::mem_fn(&Access::writes)))
    return Reason{Reason::Sample, "it is not seen to be read, so the compiler may drop it"};
  const Access *dynamic = dynamicSubscript(array, usage, elements);
  if (dynamic == nullptr && usage.outOfLine == nullptr &&
      elementsInUse(array, usage) < tooManyElements)
    return Reason{Reason::Opaque, "nothing makes the compiler give it an address, but it decides"};
  if (elements <= fewElements)
    return exempt(Exemption::SmallArray);
  return Violated<LocalArray>{{usage.kernel, id, usage.outOfLine, dynamic}, {Harm::Cost}};
}

} // namespace

Answers<LocalArray> decideLocalArrays(const Trace &trace) {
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
  Answers<LocalArray> answers;
  for (const ObjectId id : arrays)
    answers.push_back({trace.objects[id].site, judge(trace.objects[id], id, usages[id])});
  return answers;
}

} // namespace warplint
