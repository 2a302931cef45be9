#include "engine/decide/simulate/Execution.h"

#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

// In threads times steps.
constexpr uint64_t workPerLoop = 60'000;
constexpr uint64_t workAtEase = 600'000;
constexpr uint64_t mostWork = 24'000'000;
constexpr int64_t mostIterations = 64;
/// Enough for one iteration to meet the next.
constexpr int64_t fewestIterations = 2;

} // namespace

class Execution::Player {
public:
  Player(Execution &execution, Block &block)
      : execution(execution), lanes(execution.lanes), block(block), firstWork(lanes.work()) {}

  bool hasFailed = false;
  uint64_t work() const {
    return (block.steps.size() * execution.threads) + lanes.work() - firstWork;
  }

  void play(llvm::ArrayRef<AnyEvent> events, const Reach &alive, const Iteration *around) {
    for (size_t index = 0; index < events.size() && execution.isComplete; ++index) {
      const AnyEvent &event = events[index];
      const auto *loop = std::get_if<Repeat>(&event);
      index += loop != nullptr ? execution.bodyOf(*loop).size() : 0;
      if (!matters(event))
        continue;
      const Reach &reach = lanes.both(lanes.reachOf(baseOf(event).condition), alive);
      if (reach.possible.none())
        continue;
      const Step step{&event, &reach, around, valuesOf(event)};
      if (loop != nullptr)
        repeat(*loop, step, alive);
      else
        block.steps.push_back(step);
      const auto *exit = std::get_if<ThreadExit>(&event);
      hasFailed = hasFailed || (exit != nullptr && exit->isFailure && reach.sure.any());
      execution.isComplete = execution.isComplete && work() < mostWork;
    }
  }

private:
  bool matters(const AnyEvent &event) const {
    const auto *access = std::get_if<Access>(&event);
    if (access == nullptr)
      return !std::holds_alternative<PointerCast>(event) &&
             !std::holds_alternative<Promotion>(event) && !std::holds_alternative<Assembly>(event);
    const Object &object = execution.trace.objects[access->object];
    if (object.space != Space::Local && object.space != Space::Constant)
      return block.isFirstOrLast || object.space != Space::Shared;
    return block.isFirstOrLast && object.size.exists() &&
           !Range{0, object.size->range.low - access->width()}.contains(access->offset->range);
  }

  /// Equal where two threads load their index from the same place.
  Values sourceOf(Term offset) {
    const std::vector<Term> indices = variablesOf(offset, trait::data);
    return !indices.empty() && indices.back().is(Op::Load) ? lanes.valueOf(indices.back()[1])
                                                           : Values();
  }

  std::array<Values, 2> valuesOf(const AnyEvent &event) {
    if (const auto *access = std::get_if<Access>(&event)) {
      const Values offset = lanes.valueOf(access->offset);
      if (access->kind != Access::Write)
        return {offset};
      return {offset, (offset.basis & basis::data) != 0 ? sourceOf(access->offset)
                                                        : lanes.valueOf(access->value)};
    }
    if (const auto *operation = std::get_if<WarpOp>(&event))
      return {lanes.valueOf(operation->mask), lanes.valueOf(operation->operand)};
    if (const auto *arithmetic = std::get_if<NarrowArithmetic>(&event))
      return {lanes.valueOf(arithmetic->value), lanes.valueOf(arithmetic->exact)};
    return {};
  }

  /// Plays the first iterations, those in focus, and the last two if it is known which those are.
  void repeat(const Repeat &loop, const Step &gap, const Reach &entering) {
    std::ranges::for_each(loop.premises, [&](Term premise) { lanes.assume(premise); });
    const uint64_t before = work();
    const Reach *alive = &entering;
    const auto focused = execution.scenario.focusIterations.find(&loop);
    const std::set<int64_t> focus =
        focused != execution.scenario.focusIterations.end() ? focused->second : std::set<int64_t>();
    bool hasSkipped = false;
    Wide last = loop.iteration->range.high;
    for (int64_t number = 0; number <= last; ++number) {
      lanes.setIteration(loop.iteration, number);
      const Reach &enters = lanes.both(lanes.reachOf(loop.enters), *alive);
      const bool isOpen = enters.likely.none() || (enters.basis & basis::data) != 0;
      const bool isDear = work() - before > workPerLoop || work() > workAtEase;
      const int64_t fewest = loop.isSteady && work() < mostWork / 4 ? fewestIterations : 1;
      const bool mustEnd =
          number >= fewest && (isOpen || isDear || !loop.isSteady || number >= mostIterations);
      const auto wanted = focus.lower_bound(number);
      const bool isWanted = wanted != focus.end() && *wanted == number && !isOpen && loop.isSteady;
      if (!isWanted && enters.possible.any() && (hasSkipped ? isOpen : mustEnd)) {
        const Values trips = lanes.valueOf(loop.trips);
        const bool canSkip = !isOpen && fewest > 1 && trips.areAllKnown() &&
                             loop.enters == loop.continues && work() < workAtEase * 2;
        if (!canSkip || trips.high - fewestIterations > number)
          block.steps.push_back(gap);
        if (!canSkip)
          break;
        hasSkipped = wanted == focus.end() || *wanted >= trips.high - fewestIterations;
        last = std::min<Wide>(last, trips.high);
        number = (hasSkipped ? std::max(number, trips.high - fewestIterations) : *wanted) - 1;
        continue;
      }
      play(execution.bodyOf(loop), *alive,
           &execution.iterations.emplace_back(Iteration{&loop, number, gap.iteration}));
      lanes.setIteration(loop.iteration, number);
      alive = &lanes.both(lanes.reachOf(loop.continues), *alive);
      if (alive->possible.none() || !execution.isComplete)
        break;
    }
    lanes.setIteration(loop.iteration, unknownValue);
  }

  Execution &execution;
  Lanes &lanes;
  Block &block;
  uint64_t firstWork;
};

Execution::Execution(const Trace &trace, const Scenario &scenario, ExecutionOptions options)
    : trace(trace), scenario(scenario), kernel(*scenario.kernel), threads(scenario.threads()),
      explains(options.explains), lanes(scenario) {
  const auto add = [&](const Extent &index, bool isFirstOrLast) {
    if (std::ranges::find(blocks, index, &Block::index) == blocks.end())
      blocks.push_back({index, {}, isFirstOrLast});
  };
  const Extent &grid = scenario.grid;
  add({}, true);
  add({grid[0] - 1, grid[1] - 1, grid[2] - 1}, true);
  for (const Extent &index : scenario.focusBlocks)
    add(index, true);
  for (size_t axis = 0; axis < 3 && options.runsNeighbours; ++axis) {
    Extent neighbour{};
    neighbour[axis] = std::min<int64_t>(grid[axis] - 1, 1);
    add(neighbour, false);
  }
  for (size_t next = 0; next < blocks.size(); ++next) {
    Block &block = blocks[next];
    lanes.enterBlock(block.index);
    Player player(*this, block);
    player.play(kernel.events, lanes.everyone(), nullptr);
    work += player.work();
    if (player.hasFailed) {
      blocks.clear();
      break;
    }
    // A grid with a block to spare has its last items in the one before.
    const auto isAccess = [](const Step &step) { return step.as<Access>() != nullptr; };
    if (next == 1 && grid[0] > 2 && llvm::none_of(block.steps, isAccess))
      add({grid[0] - 2, grid[1] - 1, grid[2] - 1}, true);
  }
  lanes.enterBlock(std::nullopt);
}

bool Execution::isGlobal(const Access &access) const {
  return spaceOf(access) == Space::Device || spaceOf(access) == Space::Managed;
}

llvm::ArrayRef<AnyEvent> Execution::bodyOf(const Repeat &loop) const {
  return llvm::ArrayRef(kernel.events).slice(loop.order + 1, loop.end - loop.order - 1);
}

Extent Execution::indexOf(size_t thread) const {
  const auto rank = static_cast<int64_t>(thread);
  const Extent &block = scenario.block;
  return {rank % block[0], rank / block[0] % block[1], rank / block[0] / block[1]};
}

} // namespace warplint
