#include "engine/decide/kernel/Warps.h"

#include "engine/decide/Exemptions.h"
#include "engine/decide/Settled.h"
#include "engine/decide/kernel/Barriers.h"
#include "engine/decide/simulate/Shortfalls.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Logic.h"

namespace warplint {
namespace {

class BlockInspector {
public:
  BlockInspector(const Execution &execution, const Block &block, Answers<MissingLane> &answers)
      : execution(execution), block(block), answers(answers), settled(execution.trace),
        spoiledBy(execution.threads) {}

  void run() {
    for (const Step &step : block.steps) {
      if (const auto *operation = step.as<WarpOp>()) {
        checkMask(step, *operation);
        followShuffle(step, *operation);
      } else if (const auto *access = step.as<Access>(); access != nullptr && access->writes()) {
        checkUse(step, *access);
      } else if (step.as<Repeat>() != nullptr) {
        std::ranges::fill(spoiledBy, Spoiled());
      }
    }
  }

private:
  /// The shuffle at which a thread's value became undefined.
  struct Spoiled {
    const Step *step = nullptr;
    size_t reader = 0;
    size_t source = 0;
  };

  /// The threads that go on to do something, and do not meet this operation in another branch.
  ThreadSet liveWithout(const Step &step, const WarpOp &operation) const {
    ThreadSet live;
    ThreadSet meets = step.reach->possible;
    for (const Step &other : block.steps) {
      const auto *twin = other.as<WarpOp>();
      if (twin != nullptr && twin->function == operation.function && twin != &operation &&
          (other.reach->possible & step.reach->possible).none())
        meets |= other.reach->possible;
      if (&other > &step && other.as<ThreadExit>() == nullptr && other.as<Repeat>() == nullptr)
        live |= other.reach->sure;
    }
    return live & ~meets;
  }

  void checkMask(const Step &step, const WarpOp &operation) {
    const ThreadSet &all = execution.lanes.everyone().sure;
    checkDataBranch(step, operation);
    if ((step.mask().basis & basis::data) != 0 ||
        settled.has(operation.site, {Harm::Fault, Ground::Input}) ||
        (step.reach->possible == all && step.mask().isUniform() &&
         static_cast<int32_t>(step.mask()[0]) == -1))
      return;
    std::optional<ThreadSet> live;
    for (size_t thread = 0; thread < execution.threads; ++thread) {
      const int64_t mask = step.mask()[thread];
      if (!step.reach->likely[thread] || !isKnown(mask))
        continue;
      if (((mask >> (thread % warpSize)) & 1) == 0)
        return add({MissingLane::OwnBit, {&block, &step, thread}});
      const ThreadSet named = ThreadSet(static_cast<uint32_t>(mask))
                              << (thread / warpSize * warpSize);
      if ((named & all & ~step.reach->possible).none())
        continue;
      if (!live)
        live = liveWithout(step, operation);
      if (const std::optional<size_t> absent = firstThread(named & *live))
        return add({MissingLane::Named, {&block, &step, thread}, *absent});
    }
    if (live)
      doubt(step, {Reason::Sample,
                   "the lanes that it names and lacks were not seen to go on without it"});
  }

  /// The lanes that take a branch on their own data, as those of an aggregated atomic do, are not
  /// the whole warp. Those that go on without it never arrive.
  void checkDataBranch(const Step &step, const WarpOp &operation) {
    if (!operation.mask.equals(UINT32_MAX) || !step.reach->likely[0] || !step.reach->likely[1] ||
        settled.has(operation.site))
      return;
    const std::vector<Literal> tests = impliedLiterals(operation.condition, splitsOnData);
    const auto isTwin = [&](const Step &other) {
      const auto *twin = other.as<WarpOp>();
      return twin != nullptr && twin->function == operation.function &&
             excludes(twin->condition, operation.condition);
    };
    const auto goesOn = [&](const Step &other) {
      return &other > &step && other.as<ThreadExit>() == nullptr && other.as<Repeat>() == nullptr &&
             other.reach->sure[1];
    };
    if (tests.empty() || llvm::any_of(block.steps, isTwin))
      return;
    // A lane that the code names may be one of those that have left.
    const bool readsFixedLane =
        operation.kind == WarpOp::Shuffle && operation.operand.is(Op::Constant);
    if (llvm::any_of(block.steps, goesOn))
      add({MissingLane::Named, {&block, &step, 0}, 1, nullptr, true});
    else if (readsFixedLane)
      add({MissingLane::Source,
           {&block, &step, operation.operand.equals(0) ? 1U : 0U},
           static_cast<size_t>(operation.operand->value) % warpSize,
           nullptr,
           true});
  }

  void add(const MissingLane &fault) {
    const Step &step = *fault.caller.step;
    const size_t thread = fault.caller.thread;
    const Basis rests = step.reach->basis | step.mask().basis |
                        basisOfThread(execution, std::max(thread, fault.other));
    const Provenance provenance = provenanceOf(execution, rests, step.reach->sure[thread]);
    settled.add(step.base().site, provenance);
    addViolation(answers, step.base().site, fault, provenance);
  }

  void doubt(const Step &step, Reason reason) {
    if (execution.explains)
      addQuiet(answers, step.base().site, std::move(reason));
  }

  void followShuffle(const Step &step, const WarpOp &shuffle) {
    if (shuffle.kind == WarpOp::Vote)
      return;
    const bool continues = shuffle.value.exists() && shuffle.value.has(trait::shuffled) &&
                           !shuffle.value.has(trait::filtered);
    if (!continues && std::exchange(isSpoiled, false))
      std::ranges::fill(spoiledBy, Spoiled());
    // Lanes past the end of a block count as absent only if that block is known.
    const bool isWhole = step.reach->possible.count() == execution.threads &&
                         (execution.threads % warpSize == 0 || execution.scenario.isBlockGuessed());
    if ((isWhole && !isSpoiled) || (step.operand().basis & basis::data) != 0)
      return;
    const std::vector<Spoiled> before = spoiledBy;
    bool readsAbsentLane = false;
    for (size_t thread = 0; thread < execution.threads; ++thread) {
      const auto lane = static_cast<int64_t>(thread) % warpSize;
      const std::optional<int64_t> from = sourceLane(shuffle, lane, step.operand()[thread]);
      if (!step.reach->likely[thread] || !from)
        continue;
      const size_t source = thread - lane + *from;
      readsAbsentLane = readsAbsentLane || !step.reach->possible[source];
      if (!step.reach->possible[source])
        spoiledBy[thread] =
            before[thread].step != nullptr ? before[thread] : Spoiled{&step, thread, source};
      else if (shuffle.kind == WarpOp::Shuffle || before[thread].step == nullptr)
        spoiledBy[thread] = before[source];
      isSpoiled = isSpoiled || spoiledBy[thread].step != nullptr;
    }
    if (readsAbsentLane)
      doubt(step, exempt(Exemption::DroppedValue));
  }

  void checkUse(const Step &step, const Access &write) {
    if (!isSpoiled || !write.value.exists() || !write.value.has(trait::shuffled) ||
        write.value.has(trait::filtered) || execution.spaceOf(write) == Space::Local)
      return;
    if (const std::optional<size_t> thread =
            findThread(step.reach->likely, execution.threads,
                       [&](size_t one) { return spoiledBy[one].step != nullptr; })) {
      const Spoiled &cause = spoiledBy[*thread];
      add({MissingLane::Source, {&block, cause.step, cause.reader}, cause.source, &write});
    }
  }

  const Execution &execution;
  const Block &block;
  Answers<MissingLane> &answers;
  Settled settled;
  std::vector<Spoiled> spoiledBy;
  bool isSpoiled = false;
};

std::optional<Reason> doubtAbout(const Execution &execution, const Shortfalls &shortfalls,
                                 const WarpOp &operation) {
  const bool hasWholeWarps =
      volumeOf(execution.kernel.threads.blockDim).constant().value_or(1) % warpSize == 0;
  if (hasWholeWarps && operation.mask.equals(UINT32_MAX) &&
      !shortfalls.pathHas(operation, trait::lane | trait::opaque))
    return std::nullopt;
  if (operation.kind != WarpOp::Vote && !operation.width.is(Op::Constant))
    return Reason{Reason::Opaque, "the width of the shuffle is not a constant"};
  return shortfalls.at(operation);
}

} // namespace

std::optional<int64_t> sourceLane(const WarpOp &shuffle, int64_t lane, int64_t operand) {
  const auto width = static_cast<int64_t>(shuffle.width.constant().value_or(0));
  if (!isKnown(operand) || width < 1 || width > warpSize)
    return std::nullopt;
  const int64_t first = lane / width * width;
  int64_t source = lane ^ (operand & (warpSize - 1));
  if (shuffle.kind == WarpOp::Shuffle)
    source = first + (operand & (width - 1));
  else if (shuffle.kind != WarpOp::ShuffleXor)
    source = lane + ((shuffle.kind == WarpOp::ShuffleDown ? 1 : -1) * (operand & (warpSize - 1)));
  return source >= first + width || (source < first && shuffle.kind != WarpOp::ShuffleXor) ? lane
                                                                                           : source;
}

Answers<MissingLane> decideWarpOperations(const Execution &execution) {
  Answers<MissingLane> answers;
  for (const Block &block : execution.blocks)
    if (block.isFirstOrLast)
      BlockInspector(execution, block, answers).run();
  const Shortfalls shortfalls(execution);
  for (const WarpOp &operation : execution.toExplain<WarpOp>())
    addQuiet(answers, operation.site, doubtAbout(execution, shortfalls, operation));
  return answers;
}

} // namespace warplint
