#include "engine/decide/simulate/Conflict.h"

#include "engine/decide/Exemptions.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {
namespace {

constexpr Traits indexing = trait::anyThread | trait::anyBlock;

const Access &accessOf(const Touch &touch) { return *touch.step->as<Access>(); }
bool isAtLoadedIndex(const Touch &touch) { return (touch.step->offset().basis & basis::data) != 0; }

std::optional<Wide> offsetWithOtherInputs(const Execution &execution, const Touch &touch,
                                          Wide seed) {
  const ThreadSpace &threads = execution.kernel.threads;
  const Term offset = accessOf(touch).offset;
  Assignment values;
  for (const Term variable : variablesOf(offset, trait::parameter | trait::data)) {
    const Number number = execution.scenario.parameters.lookup(variable);
    const bool isChosen =
        (number.basis & basis::chosen) != 0 && !llvm::is_contained(threads.blockDim, variable);
    values.set(variable, isChosen ? seed + (Wide{variable->id} * variable->id * variable->id % seed)
                                  : number.value);
  }
  forEachIndex(execution, touch, [&](Term index, int64_t value) { values.set(index, value); });
  return values.evaluate(offset);
}

/// Strides and sizes have contracts that chosen values may break, so a collision counts only if
/// quite different values give it too.
bool collidesForAnyInput(const Execution &execution, const Touch &first, const Touch &second) {
  const auto restsOnChoice = [&](const Touch &touch) {
    const Basis start = execution.bufferOf(accessOf(touch)).start.value_or(Number()).basis;
    return ((touch.step->offset().basis | start) & basis::chosen) != 0;
  };
  if (!restsOnChoice(first) && !restsOnChoice(second))
    return true;
  const Wide distance = first.step->offset()[first.thread] - second.step->offset()[second.thread];
  return accessOf(first).object == accessOf(second).object &&
         llvm::all_of(std::array{3, 1009}, [&](Wide seed) {
           const std::optional<Wide> one = offsetWithOtherInputs(execution, first, seed);
           const std::optional<Wide> other = offsetWithOtherInputs(execution, second, seed);
           return one && other && *one - *other == distance;
         });
}

/// Each thread walks a slice of its own, and only a chosen length took this one into the next.
bool overrunsItsSlice(const Execution &execution, const Touch &touch) {
  // In numbers, of which a vector has several.
  constexpr int64_t shortestSlice = 8;
  const int64_t numbers = std::max<int64_t>(accessOf(touch).width() / intType.bytes(), 1);
  const Term offset = accessOf(touch).offset;
  const Iteration *loop = touch.step->iteration;
  return loop != nullptr && loop->number * numbers >= shortestSlice &&
         offset.has(trait::anyThread) && offset.has(trait::iteration) &&
         llvm::any_of(variablesOf(loop->loop->enters, trait::parameter), [&](Term bound) {
           return (execution.scenario.parameters.lookup(bound).basis & basis::chosen) != 0;
         });
}

/// What the data must be for this very thread to make the access.
Term demandOf(const Execution &execution, const Touch &touch, bool isAcrossBlocks) {
  // A load of one address gives all threads one value, and its first operand only names the buffer.
  llvm::SmallVector<Term> common;
  for (const Term value : variablesOf(accessOf(touch).condition, trait::opaque))
    if (value.is(Op::Load))
      common.append({value, value[0]});
  for (const Iteration *around = touch.step->iteration; around != nullptr; around = around->outer)
    common.push_back(around->loop->iteration);
  const auto isOwnValue = [&](Term value) {
    return !llvm::is_contained(common, value) &&
           (value.has(trait::varying) || isAcrossBlocks || touch.step->iteration != nullptr);
  };
  const Term condition = forSome(accessOf(touch).condition, [&](Term atom) {
    return llvm::any_of(variablesOf(atom, trait::opaque), isOwnValue);
  });
  Substitution values;
  forEachIndex(execution, touch, [&](Term index, int64_t value) {
    if (!index.is(Op::Constant))
      values.replace(index, index.like(value));
  });
  return values(condition);
}

/// Each thread tests its own element for a key, or for lying around it. The data is meant to give
/// one winner.
bool isSearchHit(const Access &write) {
  const auto keyOf = [](Term atom) {
    const auto isOwn = [](Term side) {
      return side.has(trait::data) && side.has(trait::anyThread);
    };
    if (atom.isVariable() || isOwn(atom[0]) == isOwn(atom[1]))
      return Term();
    const Term key = atom[isOwn(atom[0]) ? 1 : 0];
    return key.has(trait::anyThread) || key.is(Op::Constant) ? Term() : key;
  };
  llvm::DenseSet<Term> bounded;
  return llvm::any_of(
      impliedLiterals(write.condition, [&](Term atom) { return keyOf(atom).exists(); }),
      [&](const Literal &test) {
        return test.atom.is(Op::Equal) ? test.holds : !bounded.insert(keyOf(test.atom)).second;
      });
}

bool areDifferentConstants(const Access &one, const Access &other) {
  return one.kind == Access::Write && other.kind == Access::Write && one.value.exists() &&
         other.value.exists() && one.value.is(Op::Constant) && other.value.is(Op::Constant) &&
         one.value->value != other.value->value;
}

bool storeDifferentValues(const Execution &execution, const Touch &first, const Touch &second) {
  const Access &one = accessOf(first);
  const Access &other = accessOf(second);
  // Copies that start at different places and overlap are too long for their elements.
  if (one.isBulk && other.isBulk && one.site == other.site && one.object == other.object &&
      !isAtLoadedIndex(first))
    return first.step->offset()[first.thread] != second.step->offset()[second.thread];
  if (!one.value.exists() || !other.value.exists() || one.width() != other.width())
    return false;
  const auto numberOf = [](const Touch &touch) {
    const Values &stored = touch.step->stored();
    return (stored.basis & basis::data) != 0 || isAtLoadedIndex(touch) ? unknownValue
                                                                       : stored[touch.thread];
  };
  if (isKnown(numberOf(first)) && isKnown(numberOf(second)))
    return numberOf(first) != numberOf(second);
  const auto isConstant = [](const Access &write) { return !write.value.has(~Traits{0}); };
  if (one.site != other.site)
    return isConstant(one) != isConstant(other) || areDifferentConstants(one, other) ||
           one.value.has(trait::shuffled) != other.value.has(trait::shuffled);
  // Data differs along an axis that it was made from and that the address ignores.
  Traits apart = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    apart |= execution.indexOf(first.thread)[axis] != execution.indexOf(second.thread)[axis]
                 ? trait::thread(axis)
                 : 0;
    apart |= first.block->index[axis] != second.block->index[axis] ? trait::block(axis) : 0;
  }
  const Traits agreed = first.block == second.block ? trait::shuffled : 0;
  return !one.offset.has(apart) && !one.value.has(agreed) && (one.value->traits & apart) == apart &&
         (first.block != second.block || one.value.has(trait::lane));
}

/// Whether the thread of `touch` stores to the same place in the step of `write`.
bool alsoWrites(const Touch &touch, const Touch &write) {
  const Values &offset = write.step->offset();
  return !accessOf(touch).rank.exists() && !accessOf(write).rank.exists() &&
         write.step->reach->possible[touch.thread] &&
         offset[touch.thread] == offset[write.thread] &&
         (touch.block == write.block || !accessOf(write).offset.has(trait::anyBlock));
}

/// Threads past the end read the last element only to have something to read.
bool isClamped(const Execution &execution, const Touch &read) {
  const Values &offset = read.step->offset();
  return read.thread > 0 && offset[read.thread] == offset[read.thread - 1] &&
         execution.isGlobal(accessOf(read)) &&
         !partsOf(accessOf(read).offset, indexing, [](Term part) {
            return part.is(Op::Min);
          }).empty();
}

std::optional<Exemption> excuseOfRead(const Execution &execution, const Touch &read,
                                      const Touch &write) {
  const Access &store = accessOf(write);
  if (!alsoWrites(read, write))
    return isClamped(execution, read) ? std::optional(Exemption::ClampedRead) : std::nullopt;
  // The reader has stored the value itself, so it is the stores that race, if anything does.
  if (store.order <= accessOf(read).order)
    return Exemption::SameCause;
  const bool isFlag = execution.isGlobal(store) && store.value.exists() &&
                      !store.value.has(indexing | trait::opaque);
  return isFlag ? std::optional(Exemption::RaisedFlag) : std::nullopt;
}

/// A look before an atomic only saves work, unless a plain write relies on what it saw.
bool readRacesWithAtomic(const Execution &execution, const Touch &read, const Touch &atomic) {
  const Access &look = accessOf(read);
  const bool areBothLoaded = isAtLoadedIndex(read) && isAtLoadedIndex(atomic);
  if (look.order > accessOf(atomic).order && !areBothLoaded &&
      (!execution.isGlobal(look) || !(isAtLoadedIndex(read) || isAtLoadedIndex(atomic))))
    return true;
  return look.offset == accessOf(atomic).offset &&
         llvm::any_of(execution.kernel.all<Access>(), [&](const Access &write) {
           return write.kind == Access::Write && execution.spaceOf(write) != Space::Local &&
                  dependsOn(write, look) && write.value.exists() &&
                  write.value.has(indexing | trait::data) && !write.condition.has(trait::ticket) &&
                  !write.offset.has(trait::ticket);
         });
}

/// `weak` is a read if either is, and `strong` an atomic if either is.
std::optional<Exemption> exemptionOf(const Execution &execution, const Touch &weak,
                                     const Touch &strong) {
  const Access &weaker = accessOf(weak);
  const Access &stronger = accessOf(strong);
  const bool isLook = weaker.kind == Access::Read && stronger.kind == Access::Atomic;
  if (weaker.kind == Access::Atomic)
    return std::nullopt;
  // Whichever store lands last wins, however promptly each is seen.
  if (areDifferentConstants(weaker, stronger) && !isAtLoadedIndex(weak) && !isAtLoadedIndex(strong))
    return std::nullopt;
  if ((execution.isGlobal(weaker) && (weaker.isVolatile || stronger.isVolatile)) ||
      (isLook && weaker.isVolatile))
    return Exemption::VolatileAccess;
  if (isLook)
    return readRacesWithAtomic(execution, weak, strong)
               ? std::nullopt
               : std::optional(Exemption::LookBeforeAtomic);
  if (execution.isGlobal(weaker) &&
      (isAtLoadedIndex(weak) || (isAtLoadedIndex(strong) && stronger.kind != Access::Atomic)))
    return Exemption::LookAtNeighbour;
  if (stronger.kind == Access::Atomic)
    return std::nullopt;
  if (weaker.kind == Access::Read)
    return excuseOfRead(execution, weak, strong);
  if (weaker.site == stronger.site && isSearchHit(weaker))
    return Exemption::SearchHit;
  return storeDifferentValues(execution, weak, strong) ? std::nullopt
                                                       : std::optional(Exemption::SameValueStore);
}

} // namespace

/// Loads of one address agree, whichever thread makes them.
bool canBothHappen(const Execution &execution, const Touch &first, const Touch &second) {
  const bool isAcross = first.block != second.block;
  return !excludes(demandOf(execution, first, isAcross), demandOf(execution, second, isAcross));
}

bool mayHaveOneLeader(const Touch &first, const Touch &second) {
  return first.block == second.block && first.thread / warpSize == second.thread / warpSize &&
         (accessOf(first).condition.has(trait::laneRank) ||
          accessOf(second).condition.has(trait::laneRank));
}

bool decidesAtomic(const Touch &first, const Touch &second) {
  const bool isSwapped = accessOf(first).writes();
  const Access &read = accessOf(isSwapped ? second : first);
  const Touch &atomic = isSwapped ? first : second;
  // A loop around a compare-and-swap tests what the atomic gave.
  return read.offset == accessOf(atomic).offset && dependsOn(accessOf(atomic), read) &&
         !accessOf(atomic).condition.has(trait::ticket);
}

bool dependsOn(const Event &event, const Access &read) {
  return read.value.exists() && event.order > read.order &&
         llvm::is_contained(variablesOf(event.condition, trait::data), read.value);
}

std::optional<Reason> doubtAbout(const Execution &execution, const Touch &first,
                                 const Touch &second) {
  const bool isSwapped = accessOf(first).kind > accessOf(second).kind;
  const Touch &weak = isSwapped ? second : first;
  const Touch &strong = isSwapped ? first : second;
  // An atomic at a loaded index says that the program expects the indices to meet.
  const bool expectsMeeting =
      accessOf(strong).kind == Access::Atomic && accessOf(weak).kind != Access::Write;
  if (isAtLoadedIndex(first) && isAtLoadedIndex(second) && !expectsMeeting)
    return Reason{Reason::Opaque, "loaded indices may keep the threads apart"};
  if (const std::optional<Exemption> exemption = exemptionOf(execution, weak, strong))
    return exempt(*exemption);
  if (overrunsItsSlice(execution, first) || overrunsItsSlice(execution, second) ||
      !collidesForAnyInput(execution, first, second))
    return Reason{Reason::Sample, "threads meet only for sizes that the callers may rule out"};
  if (!canBothHappen(execution, first, second))
    return Reason{Reason::Sample, "the threads that were seen to meet need different data"};
  return std::nullopt;
}

} // namespace warplint
