#include "engine/decide/simulate/Shortfalls.h"

#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

/// What Step::values has of the event, but for what a write stores.
llvm::SmallVector<Term, 2> operandsOf(const AnyEvent &event) {
  if (const auto *access = std::get_if<Access>(&event))
    return {access->offset};
  if (const auto *operation = std::get_if<WarpOp>(&event))
    return {operation->mask, operation->operand};
  if (const auto *arithmetic = std::get_if<NarrowArithmetic>(&event))
    return {arithmetic->value, arithmetic->exact};
  return {};
}

Reason sample(const char *text) { return {Reason::Sample, text}; }

} // namespace

Shortfalls::Shortfalls(const Execution &execution) : execution(execution) {
  if (!execution.explains)
    return;
  records.resize(execution.kernel.events.size());
  for (const Repeat &loop : execution.kernel.all<Repeat>())
    for (const AnyEvent &event : execution.bodyOf(loop))
      records[baseOf(event).order].loop = &loop;
  for (const Block &block : execution.blocks)
    for (const Step &step : block.steps)
      note(step);
}

void Shortfalls::note(const Step &step) {
  if (const auto *skipped = step.as<Repeat>())
    for (const AnyEvent &event : execution.bodyOf(*skipped))
      records[baseOf(event).order].isSkipped = true;
  Record &record = records[step.base().order];
  record.isMet = true;
  record.isInexact = record.isInexact || step.reach->sure != step.reach->possible;
  for (const auto &[term, values] : llvm::zip(operandsOf(*step.event), step.values))
    if (term.exists() && ((values.basis & basis::data) != 0 ||
                          findThread(step.reach->possible, execution.threads,
                                     [&](size_t thread) { return !isKnown(values[thread]); })))
      record.isInexact = true;
}

std::vector<Term> Shortfalls::pathOf(const Event &event) const {
  std::vector<Term> conditions{event.condition};
  for (const Repeat *loop = records[event.order].loop; loop != nullptr;
       loop = records[loop->order].loop)
    conditions.insert(conditions.end(), {loop->enters, loop->continues});
  return conditions;
}

bool Shortfalls::pathHas(const Event &event, Traits traits) const {
  return llvm::any_of(pathOf(event), [&](Term condition) { return condition.has(traits); });
}

std::optional<Reason> Shortfalls::ofGrid() const {
  const Scenario &scenario = execution.scenario;
  if (scenario.launch == nullptr || scenario.gridBasis != 0)
    return sample("only one of the possible grids was simulated");
  if (Wide{scenario.grid[0]} * scenario.grid[1] * scenario.grid[2] >
      llvm::count_if(execution.blocks, std::mem_fn(&Block::isFirstOrLast)))
    return sample("only some of the launch's blocks were simulated");
  return std::nullopt;
}

std::optional<Reason> Shortfalls::at(const Event &event) const {
  const Scenario &scenario = execution.scenario;
  const Record &record = records[event.order];
  if (!execution.isComplete)
    return Reason{Reason::Cap, "the simulation ran out of steps"};
  if (!record.isMet)
    return sample("no simulated thread gets here");
  if (record.isInexact)
    return Reason{Reason::Opaque, "it depends on loaded data or on a value that is not followed"};
  if (!volumeOf(execution.kernel.threads.blockDim).is(Op::Constant) &&
      (scenario.launch == nullptr || scenario.blockBasis != 0))
    return sample("only one of the possible block shapes was simulated");
  std::vector<Term> terms = pathOf(event);
  llvm::append_range(terms, operandsOf(execution.kernel.events[event.order]));
  if (llvm::any_of(variablesOf(terms, trait::parameter),
                   [&](Term one) { return scenario.parameters.lookup(one).basis != 0; }))
    return sample("only some values of the inputs were simulated");
  if (record.isSkipped)
    return sample("only some iterations of its loop were simulated");
  return variablesOf(terms, trait::anyBlock).empty() ? std::nullopt : ofGrid();
}

} // namespace warplint
