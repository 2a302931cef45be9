#include "engine/decide/kernel/SharedReads.h"

#include "engine/decide/Exemptions.h"
#include "engine/decide/kernel/Warps.h"
#include "engine/decide/simulate/Shortfalls.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>

namespace warplint {
namespace {

constexpr int64_t largestShared = int64_t{256} * 1024;

bool readsShared(const Execution &execution, const Access &access) {
  return execution.spaceOf(access) == Space::Shared &&
         (!access.writes() || (access.kind == Access::Atomic && !access.isExchange));
}

/// Follows the bytes that a block has written, and the threads that have read others. Kernels
/// often read past their data and then drop the result, so a read counts once it reaches a store.
class BlockInspector {
public:
  BlockInspector(const Execution &execution, const Block &block, Answers<UndefinedRead> &answers)
      : execution(execution), block(block), answers(answers), causes(execution.threads) {}

  void run() {
    for (const Access &access : execution.kernel.all<Access>())
      // A queue is read only as far as it is filled, also in a block that adds nothing to it.
      if (access.writes() && isShared(access) &&
          (hasChosenWriters(access) || access.offset.has(trait::ticket)))
        filled.insert(access.object);
    for (auto next = block.steps.begin(); next != block.steps.end() && !isBlind;) {
      // A read beside a write between the same two barriers is a race, and reported as one.
      const auto end = std::find_if(next + 1, block.steps.end(), [](const Step &step) {
        return step.as<Barrier>() != nullptr && step.as<Barrier>()->scope >= Barrier::Block;
      });
      const llvm::ArrayRef<Step> interval(&*next, end - next);
      for (const Step &step : interval)
        noteWrites(step);
      for (const Step &step : interval) {
        if (const auto *access = step.as<Access>(); access != nullptr && !isBlind)
          follow(step, *access);
        else if (const auto *shuffle = step.as<WarpOp>(); shuffle != nullptr && hasCause)
          follow(step, *shuffle);
      }
      next = end;
    }
  }

  /// After run(): why the read may see something undefined, though every write was simulated.
  std::optional<Reason> doubtAbout(const Access &read) const {
    if (undefined.contains(&read))
      return exempt(Exemption::DroppedValue);
    if (isBlind || filled.contains(read.object))
      return Reason{Reason::Opaque, "its array may be written in a way that is not followed"};
    return std::nullopt;
  }

private:
  bool isShared(const Access &access) const { return execution.spaceOf(access) == Space::Shared; }

  /// A chosen argument says which threads make the write, and it may have ruled them all out.
  bool hasChosenWriters(const Access &write) const {
    return llvm::any_of(atomsOf(write.condition), [&](Term atom) {
      return atom.is(Op::Equal) && atom.has(trait::anyThread) &&
             llvm::any_of(variablesOf(atom, trait::parameter), [&](Term one) {
               return (execution.scenario.parameters.lookup(one).basis & basis::chosen) != 0;
             });
    });
  }

  /// An atomic that builds on the old value, or the second half of `+=`.
  bool isUpdate(const Access *access) const {
    const auto *before = access->order > 0
                             ? std::get_if<Access>(&execution.kernel.events[access->order - 1])
                             : nullptr;
    return (access->kind == Access::Atomic && !access->isExchange) ||
           (before != nullptr && before->site == access->site && before->object == access->object &&
            before->kind == Access::Read);
  }

  void noteWrites(const Step &step) {
    const auto *skipped = step.as<Repeat>();
    for (const AnyEvent &event :
         skipped != nullptr ? execution.bodyOf(*skipped) : llvm::ArrayRef(*step.event)) {
      isBlind = isBlind || std::holds_alternative<Unseen>(event);
      if (const auto *escape = std::get_if<Escape>(&event))
        filled.insert(escape->object);
      const auto *access = std::get_if<Access>(&event);
      if (access == nullptr || !access->writes() || isUpdate(access))
        continue;
      isBlind = isBlind || (execution.trace.objects[access->object].isOpaque &&
                            access->offset.has(trait::unknown));
      if (isShared(*access) && (skipped != nullptr || !mark(step, *access)))
        filled.insert(access->object);
    }
  }

  /// False if it is not known which bytes are written.
  bool mark(const Step &step, const Access &access) {
    const Values &offset = step.offset();
    if (access.width() <= 0 ||
        ((offset.basis | step.reach->basis) & (basis::data | basis::chosen)) != 0 ||
        (execution.scenario.isBlockGuessed() && access.offset.has(trait::anyThread)))
      return false;
    llvm::BitVector &bytes = written.try_emplace(access.object, largestShared).first->second;
    return !findThread(step.reach->possible, execution.threads, [&](size_t thread) {
      if (offset[thread] >= 0 && offset[thread] <= largestShared - access.width())
        bytes.set(offset[thread], offset[thread] + access.width());
      return !isKnown(offset[thread]);
    });
  }

  void read(const Step &step, const Access &access) {
    const Values &offset = step.offset();
    const auto bytes = written.find(access.object);
    const Buffer buffer = execution.bufferOf(access);
    const int64_t size = std::min(buffer.size ? buffer.size->value : largestShared, largestShared);
    const bool isBlank = bytes == written.end();
    if (!isBlank &&
        ((offset.basis | basisOfReach(execution, step)) & (basis::data | basis::chosen)) != 0)
      return;
    for (size_t thread = 0; thread < execution.threads; ++thread) {
      if (!step.reach->likely[thread] || offset[thread] < 0 || offset[thread] >= size)
        continue;
      if (execution.explains &&
          (isBlank || bytes->second.find_first_unset_in(
                          offset[thread], std::min(offset[thread] + access.width(), size)) >= 0))
        undefined.insert(&access);
      if (causes[thread].step != nullptr)
        continue;
      if (const auto cause = spoiled.find({access.object, offset[thread]}); cause != spoiled.end())
        causes[thread] = cause->second;
      else if (isBlank || !bytes->second[offset[thread]])
        causes[thread] = {&block, &step, thread};
      hasCause = hasCause || causes[thread].step != nullptr;
    }
  }

  void follow(const Step &step, const Access &access) {
    if (readsShared(execution, access) && !filled.contains(access.object))
      read(step, access);
    if (!hasCause || !access.writes() ||
        (access.kind != Access::Atomic &&
         (!access.value.exists() || !access.value.has(trait::data))))
      return;
    for (size_t thread = 0; thread < execution.threads; ++thread) {
      if (!step.reach->likely[thread] || causes[thread].step == nullptr)
        continue;
      if (execution.isGlobal(access) && access.value.exists() && !access.value.has(trait::filtered))
        add(std::exchange(causes[thread], {}), access);
      else if (isShared(access) && isKnown(step.offset()[thread]))
        spoiled.try_emplace({access.object, step.offset()[thread]}, causes[thread]);
    }
  }

  /// A lane that reads under a guard of its own keeps what it gets. Any other may have dropped it
  /// by a later choice, which a floating-point value shows only as a trait.
  void follow(const Step &step, const WarpOp &shuffle) {
    if (shuffle.kind == WarpOp::Vote || !shuffle.value.exists() ||
        shuffle.value.has(trait::filtered))
      return;
    const std::vector<Touch> before = causes;
    for (size_t thread = 0; thread < execution.threads; ++thread) {
      const auto lane = static_cast<int64_t>(thread) % warpSize;
      const std::optional<int64_t> from = sourceLane(shuffle, lane, step.operand()[thread]);
      const size_t source = thread - lane + from.value_or(0);
      if (!from || !step.reach->likely[thread] || source >= execution.threads ||
          before[source].step == nullptr || before[thread].step != nullptr)
        continue;
      if (carries(shuffle.value, *before[source].step->as<Access>()))
        causes[thread] = before[source];
    }
  }

  /// Whether a value that is shuffled was made from what the read gave, with no choice between.
  bool carries(Term value, const Access &read) const {
    if (!read.value.exists())
      return false;
    if (value.isReal())
      return read.value.isReal() && (isChosenByLane(read.condition) || !value.has(trait::sifted));
    const auto isDropped = [&](Term part) {
      return part.is(Op::Select) && part->type != boolType && !implies(read.condition, part[0]) &&
             !excludes(read.condition, part[0]);
    };
    return (value.has(trait::shuffled) ||
            llvm::is_contained(variablesOf(value, trait::data), read.value)) &&
           partsOf(value, trait::data, isDropped).empty();
  }

  static bool isChosenByLane(Term condition) {
    return llvm::any_of(atomsOf(condition), [](Term atom) {
      return atom.is(Op::Less) && atom.has(trait::lane) && !atom[1].equals(warpSize);
    });
  }

  /// Under a bound that comes from an input it proves nothing, but it is where the cure belongs.
  const Access *firstUpdateOf(const Touch &read) const {
    const int64_t byte = read.step->offset()[read.thread];
    for (const Step *step = block.steps.data(); step != read.step; ++step) {
      const auto *access = step->as<Access>();
      const auto isThere = [&](size_t thread) { return step->offset()[thread] == byte; };
      if (access != nullptr && access->object == read.step->as<Access>()->object &&
          access->writes() && isUpdate(access) &&
          findThread(execution.lanes.everyone().sure, execution.threads, isThere))
        return access;
    }
    return nullptr;
  }

  void add(const Touch &read, const Access &store) {
    const Step &step = *read.step;
    const Basis rests =
        (step.offset().basis | step.reach->basis) & ~(basis::opaque | basis::speculative);
    // Nothing at all writes an array that counts as unwritten under a made-up block.
    addViolation(answers, step.base().site, {read, &store, firstUpdateOf(read)},
                 provenanceOf(execution, rests & ~basis::assumed, step.reach->sure[read.thread]));
  }

  const Execution &execution;
  const Block &block;
  Answers<UndefinedRead> &answers;
  llvm::DenseMap<ObjectId, llvm::BitVector> written;
  /// Written in a way that is not followed.
  llvm::DenseSet<ObjectId> filled;
  bool isBlind = false;
  /// For each thread and each place that holds something undefined, the read that it came from.
  std::vector<Touch> causes;
  llvm::DenseMap<std::pair<ObjectId, int64_t>, Touch> spoiled;
  bool hasCause = false;
  /// If the execution explains, the reads of bytes that no thread has written.
  llvm::DenseSet<const Access *> undefined;
};

} // namespace

Answers<UndefinedRead> decideSharedReads(const Execution &execution) {
  Answers<UndefinedRead> answers;
  const Shortfalls shortfalls(execution);
  // A write that may not happen counts as made, so each has to be exact for a proof.
  llvm::DenseMap<ObjectId, Reason> inexact;
  for (const Access &access : execution.toExplain<Access>())
    if (std::optional<Reason> shortfall = access.writes() ? shortfalls.at(access) : std::nullopt)
      inexact.try_emplace(access.object, std::move(*shortfall));
  const bool isShapeKnown =
      !execution.kernel.isGuessed && (execution.scenario.blockBasis & basis::opaque) == 0;
  for (const Block &block : execution.blocks) {
    if (!block.isFirstOrLast)
      continue;
    BlockInspector inspector(execution, block, answers);
    if (isShapeKnown)
      inspector.run();
    for (const Access &read : execution.toExplain<Access>()) {
      if (!readsShared(execution, read))
        continue;
      std::optional<Reason> doubt =
          isShapeKnown
              ? inspector.doubtAbout(read)
              : Reason{Reason::Opaque, "the kernel's block or template arguments are out of sight"};
      if (!doubt)
        doubt = inexact.contains(read.object) ? inexact[read.object] : shortfalls.at(read);
      addQuiet(answers, read.site, doubt);
    }
  }
  return answers;
}

} // namespace warplint
