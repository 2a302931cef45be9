#include "engine/decide/simulate/Races.h"

namespace warplint {
namespace {

/// The lane that a shuffle gives `lane` the value of; nothing if that is not known.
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

class BlockInspector {
public:
  BlockInspector(const Execution &execution, Reporter &reporter, const Block &block)
      : execution(execution), reporter(reporter), block(block), spoiledBy(execution.threads) {}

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

  Severity severityAt(const Step &step, size_t thread) const {
    return severityOf(execution,
                      step.reach->basis | step.mask().basis | execution.scenario.blockBasis,
                      step.reach->sure[thread]);
  }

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
    if ((step.mask().basis & basis::data) != 0 ||
        reporter.hasReported(operation.site, Severity::Warning) ||
        (step.reach->possible == all && step.mask().isUniform() &&
         static_cast<int32_t>(step.mask()[0]) == -1))
      return;
    std::optional<ThreadSet> live;
    for (size_t thread = 0; thread < execution.threads; ++thread) {
      const int64_t mask = step.mask()[thread];
      if (!step.reach->likely[thread] || !isKnown(mask))
        continue;
      if (((mask >> (thread % warpSize)) & 1) == 0)
        return report(step, thread, "a lane calls '{0}' with a mask that leaves it out",
                      "passes a mask without its own bit");
      const ThreadSet named = ThreadSet(static_cast<uint32_t>(mask))
                              << (thread / warpSize * warpSize);
      if ((named & all & ~step.reach->possible).none())
        continue;
      if (!live)
        live = liveWithout(step, operation);
      if (const std::optional<size_t> absent = firstThread(named & *live))
        return report(step, thread, "the mask of '{0}' names a lane that does not arrive",
                      "waits here for " + describeThread(execution, *absent) +
                          ", which goes on without it");
    }
  }

  void report(const Step &step, size_t thread, const char *message, const std::string &what,
              const Access *use = nullptr) {
    const WarpOp &operation = *step.as<WarpOp>();
    if (reporter.hasReported(operation.site, severityAt(step, thread)))
      return;
    const Touch touch{&block, &step, thread};
    Diagnostic finding =
        reporter.report(severityAt(step, thread), operation.site, message, operation.function);
    finding.callChain(operation).note(operation.site, "{0} {1}", describe(execution, touch), what);
    if (use != nullptr)
      finding.note(use->site, "the undefined value is stored here");
    noteLaunch(finding, execution, touch, Symptom::Barrier);
    finding.note(operation.site,
                 "let every lane of the mask take part, with a neutral value if need be");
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
    for (size_t thread = 0; thread < execution.threads; ++thread) {
      const auto lane = static_cast<int64_t>(thread) % warpSize;
      const std::optional<int64_t> from = sourceLane(shuffle, lane, step.operand()[thread]);
      if (!step.reach->likely[thread] || !from)
        continue;
      const size_t source = thread - lane + *from;
      if (!step.reach->possible[source])
        spoiledBy[thread] =
            before[thread].step != nullptr ? before[thread] : Spoiled{&step, thread, source};
      else if (shuffle.kind == WarpOp::Shuffle || before[thread].step == nullptr)
        spoiledBy[thread] = before[source];
      isSpoiled = isSpoiled || spoiledBy[thread].step != nullptr;
    }
  }

  void checkUse(const Step &step, const Access &write) {
    if (!isSpoiled || !write.value.exists() || !write.value.has(trait::shuffled) ||
        write.value.has(trait::filtered) || execution.spaceOf(write) == Space::Local)
      return;
    if (const std::optional<size_t> thread =
            findThread(step.reach->likely, execution.threads,
                       [&](size_t one) { return spoiledBy[one].step != nullptr; })) {
      const Spoiled &cause = spoiledBy[*thread];
      report(*cause.step, cause.reader,
             "'{0}' reads from a lane that takes no part, and the result is used",
             llvm::formatv("reads lane {0}, which {1}", cause.source % warpSize,
                           cause.source < execution.threads ? "does not get here"
                                                            : "the block does not have"),
             &write);
    }
  }

  const Execution &execution;
  Reporter &reporter;
  const Block &block;
  std::vector<Spoiled> spoiledBy;
  bool isSpoiled = false;
};

void inspectWarps(const Execution &execution, Reporter &reporter) {
  for (const Block &block : execution.blocks)
    if (block.isFirstOrLast)
      BlockInspector(execution, reporter, block).run();
  if (llvm::none_of(execution.kernel.all<Access>(), std::mem_fn(&Access::isVolatile)))
    return;
  std::vector<Race> races = findRaces(execution, Among::Shared);
  llvm::erase_if(races, [](const Race &race) { return !race.isWarpSynchronous(); });
  reportRaces(execution, reporter, races,
              "'volatile' does not keep a warp's lanes in step; put '__syncwarp()' between reads "
              "and writes");
}

const RegisterCheck registration({"cuda-warp-mask", "sync",
                                  "A warp operation that counts on lanes which are not there",
                                  nullptr, inspectWarps});

} // namespace
} // namespace warplint
