#include "engine/decide/simulate/Updates.h"

#include "engine/decide/Exemptions.h"
#include "engine/decide/simulate/Conflict.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

/// An index with fewer values than this names a bin, not an item.
constexpr Wide fewValues = 65'536;

/// The read whose result the write builds on.
const Access *readBehind(const Execution &execution, const Access &write) {
  const llvm::ArrayRef<AnyEvent> events = execution.kernel.events;
  for (const AnyEvent &event : llvm::reverse(events.take_front(write.order))) {
    if (mayOrderBlock(event))
      break;
    const auto *read = std::get_if<Access>(&event);
    if (read == nullptr || read->kind != Access::Read || read->object != write.object ||
        read->offset != write.offset)
      continue;
    const bool hasValues = read->value.exists() && write.value.exists();
    if (read->site == write.site ||
        (hasValues && write.value.isReal() && write.value.has(trait::data) &&
         write.value.has(trait::varying)) ||
        (hasValues && llvm::is_contained(variablesOf(write.value, trait::data), read->value)))
      return read;
    // Threads that all raise the same flag agree, unless each then takes the item for its own.
    const auto isTakenFor = [&](const AnyEvent &later) {
      const auto *other = std::get_if<Access>(&later);
      return other != nullptr && other->writes() && dependsOn(*other, *read) &&
             execution.spaceOf(*other) != Space::Local &&
             (other->kind == Access::Atomic ||
              (other->value.exists() && other->value.has(trait::varying)));
    };
    return dependsOn(write, *read) && llvm::any_of(events.drop_front(read->order), isTakenFor)
               ? read
               : nullptr;
  }
  return nullptr;
}

/// Of sorted keys, the thread whose key differs from its neighbour's is the only one with that key.
bool endsRun(const Access &write) {
  const std::vector<Term> keys = variablesOf(write.offset, trait::data);
  const auto comparesNeighbours = [&](Term atom) {
    return atom.is(Op::Equal) && atom[0].is(Op::Load) && atom[1].is(Op::Load) &&
           atom[0][0] == atom[1][0] && atom[0].has(trait::varying) && atom[1].has(trait::varying) &&
           (llvm::is_contained(keys, atom[0]) || llvm::is_contained(keys, atom[1]));
  };
  return llvm::any_of(impliedLiterals(write.condition, comparesNeighbours),
                      [](const Literal &test) { return !test.holds; });
}

/// Threads that get here for some data, with no election or lock in the way.
ThreadSet candidatesOf(const Step &step) {
  const Term condition = step.base().condition;
  const bool mayElect =
      condition.has(trait::ticket | trait::shuffled) ||
      llvm::any_of(atomsOf(condition), [](Term atom) {
        return atom.is(Op::Equal) && atom.hasDirectly(trait::opaque) &&
               atom.hasDirectly(trait::anyThread | trait::anyBlock | trait::unknown);
      });
  return mayElect ? step.reach->likely : step.reach->possible;
}

/// Another thread that uses the same element if the two load the same index.
std::optional<Touch> partnerOf(const Execution &execution, const Touch &touch) {
  const int64_t offset = touch.step->offset()[touch.thread];
  for (const Block &block : execution.blocks) {
    const auto step = std::ranges::find(block.steps, touch.step->event, &Step::event);
    const bool isOwn = &block == touch.block;
    if (step == block.steps.end() || (!isOwn && !execution.isGlobal(*step->as<Access>())))
      continue;
    if (const std::optional<size_t> thread =
            findThread(candidatesOf(*step), execution.threads, [&](size_t other) {
              return step->offset()[other] == offset && (!isOwn || other != touch.thread) &&
                     !mayHaveOneLeader(touch, {&block, &*step, other});
            }))
      return Touch{&block, &*step, *thread};
  }
  return std::nullopt;
}

/// Whether all that selects the list of indices is in the address too, as a sparse matrix's row is.
/// Then only the entries of one list can meet.
bool hasPartForEachList(const Access &write) {
  const Term index = variablesOf(write.offset, trait::data).back();
  Traits selectors = 0;
  for (const Term start : variablesOf(index[1], trait::data))
    selectors |= start->traits & (trait::anyThread | trait::anyBlock);
  return selectors != 0 && (selectors & ~write.offset->directTraits) == 0;
}

LoadedUpdate::Sign signOfSharing(const Execution &execution, const Touch &touch,
                                 const Touch &partner) {
  const Access &write = *touch.step->as<Access>();
  const Values &source = touch.step->stored();
  if ((source.basis & basis::data) != 0 && !hasPartForEachList(write))
    return LoadedUpdate::SelectedList;
  if (partner.block == touch.block && isKnown(source[touch.thread]) &&
      source[touch.thread] == partner.step->stored()[partner.thread])
    return LoadedUpdate::SameSource;
  const Range range = write.offset->range;
  const bool isComputed = !variablesOf(write.offset, trait::data).back().is(Op::Load);
  if ((range.high - range.low) / write.width() < fewValues || isComputed ||
      !execution.isGlobal(write))
    return LoadedUpdate::FewBins;
  const std::optional<Number> size = execution.bufferOf(write).size;
  const Extent &grid = execution.scenario.grid;
  const bool areTooFew =
      size && ((size->basis | execution.scenario.gridBasis) & basis::chosen) == 0 &&
      size->value / write.width() < Wide{grid[0] * grid[1] * grid[2] - 1} * execution.threads;
  return areTooFew ? LoadedUpdate::TooFewElements : LoadedUpdate::None;
}

std::optional<Verdict<LoadedUpdate>> judge(const Execution &execution, const Protocol &protocol,
                                           const Block &block, const Step &step) {
  const Access &write = *step.as<Access>();
  const std::optional<size_t> thread =
      findThread(candidatesOf(step), execution.threads,
                 [&](size_t one) { return isKnown(step.offset()[one]); });
  const Access *read = thread ? readBehind(execution, write) : nullptr;
  if (read == nullptr)
    return std::nullopt;
  const Touch touch{&block, &step, *thread};
  const std::optional<Touch> partner = partnerOf(execution, touch);
  if (!partner)
    return std::nullopt;
  if (write.offset.hasDirectly(trait::iteration))
    return exempt(Exemption::OwnRange);
  if (endsRun(write))
    return Reason{Reason::Opaque,
                  "its keys may be sorted, so that one thread ends each run of them"};
  if (protocol.mayOrder(*read, write))
    return exempt(Exemption::MemoryProtocol);
  const LoadedUpdate::Sign sign = signOfSharing(execution, touch, *partner);
  const Basis rests = basisOfThread(execution, std::max(*thread, partner->thread)) |
                      (basisOfBlock(execution, *partner->block) & basis::assumed) |
                      (sign == LoadedUpdate::None ? basis::opaque : 0);
  return Violated<LoadedUpdate>{{touch, *partner, read, sign},
                                provenanceOf(execution, rests, false)};
}

} // namespace

Answers<LoadedUpdate> findLoadedUpdates(const Execution &execution, const Protocol &protocol,
                                        bool inShared) {
  Answers<LoadedUpdate> answers;
  llvm::DenseSet<SiteId> seen;
  const Block &block = execution.blocks.front();
  for (const Step &step : block.steps) {
    const auto *write = step.as<Access>();
    if (write == nullptr || write->kind != Access::Write || write->isVolatile ||
        write->width() == 0 || (step.offset().basis & basis::data) == 0 ||
        !write->offset.hasDirectly(trait::data) ||
        (inShared ? execution.spaceOf(*write) != Space::Shared : !execution.isGlobal(*write)) ||
        !seen.insert(write->site).second)
      continue;
    if (std::optional<Verdict<LoadedUpdate>> verdict = judge(execution, protocol, block, step))
      answers.push_back({write->site, std::move(*verdict)});
  }
  return answers;
}

} // namespace warplint
