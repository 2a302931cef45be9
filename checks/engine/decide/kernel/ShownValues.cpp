#include "engine/decide/kernel/ShownValues.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"

namespace warplint {
namespace {

using Shown = std::vector<ShownValue>;

constexpr Traits loaded = trait::data | trait::rounded;

bool goesTo(Term pointer, ObjectId buffer) {
  return pointer.exists() && llvm::any_of(targetsOf(pointer), [&](const Target &target) {
           return target.object == buffer;
         });
}

/// The kernel's stores to one of the host's buffers.
std::vector<const Access *> storesOf(const Walk &kernel, const Launch &launch, ObjectId buffer) {
  std::vector<const Access *> stores;
  for (const Binding &binding : launch.bindings)
    if (binding.parameter.is(Op::Pointer) && goesTo(binding.argument, buffer))
      for (const Access &access : kernel.all<Access>())
        if (access.writes() && access.object == binding.parameter.object())
          stores.push_back(&access);
  return stores;
}

/// The launch that filled the buffer, unless something else may have changed it since.
const Launch *fillerOf(const Trace &trace, const Launch &reader, ObjectId buffer) {
  const Walk &host = hostOf(trace, reader);
  for (const AnyEvent &event :
       llvm::reverse(llvm::ArrayRef(host.events).take_front(reader.order))) {
    const auto *copy = std::get_if<Copy>(&event);
    const auto *escape = std::get_if<Escape>(&event);
    const auto *pass = std::get_if<Pass>(&event);
    if ((copy != nullptr && goesTo(copy->destination, buffer)) ||
        (escape != nullptr && escape->object == buffer) ||
        (pass != nullptr && pass->object == buffer))
      return nullptr;
    const auto *launch = std::get_if<Launch>(&event);
    if (launch == nullptr || llvm::none_of(launch->bindings, [&](const Binding &one) {
          return goesTo(one.argument, buffer);
        }))
      continue;
    const Walk *kernel = trace.kernelOf(*launch);
    if (kernel == nullptr || !kernel->gaps.empty())
      return nullptr;
    if (!storesOf(*kernel, *launch, buffer).empty())
      return implies(happens(reader), happens(*launch)) ? launch : nullptr;
  }
  return nullptr;
}

/// Markers and the ends of clamps, which data makes the earlier kernel store at any place.
void addStored(const Execution &execution, Term index, Shown &values) {
  const Scenario &scenario = execution.scenario;
  const auto reads = execution.kernel.all<Access>();
  const auto read = llvm::find_if(reads, [&](const Access &one) { return one.value == index; });
  if (read == reads.end() || scenario.launch == nullptr || read->get().writes())
    return;
  const ObjectId buffer = execution.bufferOf(*read).object;
  const Launch *filler = fillerOf(execution.trace, *scenario.launch, buffer);
  if (filler == nullptr || !storesOf(execution.kernel, *scenario.launch, buffer).empty())
    return;
  const Walk &kernel = *execution.trace.kernelOf(*filler);
  BoundLaunch bound(execution.trace, *filler, kernel);
  const std::vector<const Access *> stores = storesOf(kernel, *filler, buffer);
  for (const Access *store : stores) {
    if (store->kind != Access::Write || !store->value.exists() ||
        store->width() != read->get().width())
      continue;
    const bool isChosenByData =
        store->value.hasDirectly(trait::opaque) || store->condition.has(trait::opaque);
    for (Term choice : choicesOf(store->value)) {
      choice = withoutCasts(choice);
      if (choice.is(Op::Min))
        choice = choice[choice[0].has(trait::opaque) ? 1 : 0];
      if (const std::optional<Wide> value = scenario.inputs.evaluate(bound(choice));
          value && isChosenByData)
        values.push_back({BadIndex::Stored,
                          index,
                          {static_cast<int64_t>(index->type.wrap(*value))},
                          store->site});
    }
  }
}

/// A negative marker that the kernel tests the index for, on the way to something else.
void addTested(const Execution &execution, Term index, Shown &values) {
  for (const Access &other : execution.kernel.all<Access>()) {
    for (const Term atom :
         other.condition.has(trait::data) ? atomsOf(other.condition) : std::vector<Term>()) {
      if (atom.isVariable() || atom[0] != index || !atom[1].is(Op::Constant))
        continue;
      const Wide marker = atom[1]->value - (atom.is(Op::Less) ? 1 : 0);
      if (marker < 0)
        return values.push_back(
            {BadIndex::Tested, index, {static_cast<int64_t>(marker)}, other.site});
    }
  }
}

/// The last thread that adds a constant to one counter gets at least what all others have added.
void addTicket(const Execution &execution, Term index, Shown &values) {
  const Block &block = execution.blocks.front();
  const Access *atomic = nullptr;
  Wide takers = 0;
  Basis rests = execution.scenario.blockBasis;
  bool isSure = true;
  for (const Step &step : block.steps) {
    if (const auto *access = step.as<Access>(); access != nullptr && access->old == index) {
      atomic = access;
      takers += step.reach->likely.count();
      rests |= step.reach->basis & ~basis::data;
      isSure = isSure && step.reach->sure == step.reach->likely;
    }
  }
  if (atomic == nullptr || !atomic->offset.is(Op::Constant) || !atomic->value.is(Op::Constant) ||
      atomic->value->value < 1)
    return;
  const bool isShared = execution.spaceOf(*atomic) == Space::Shared;
  // A list in global memory is sized for the items that data is expected to select, and a shared
  // counter in a loop may start again.
  if (isShared ? atomic->condition.has(trait::iteration) : !isSure)
    return;
  if (!isShared) {
    const Extent &grid = execution.scenario.grid;
    const bool isGuarded = atomic->condition.has(trait::anyBlock);
    const Block &last = execution.blocks[std::min<size_t>(execution.blocks.size() - 1, 1)];
    const auto takes = [&](const Step &step) { return step.as<Access>() == atomic; };
    if (llvm::any_of(last.steps, takes) && !atomic->condition.has(trait::iteration))
      takers *= std::max<int64_t>(grid[0] - (isGuarded ? 1 : 0), 1);
    rests |= execution.scenario.gridBasis;
  }
  values.push_back({BadIndex::Ticket,
                    index,
                    {static_cast<int64_t>((takers - 1) * atomic->value->value), rests},
                    atomic->site,
                    isSure});
}

void addOneSided(const Access &access, Shown &values) {
  const auto isUpperBound = [](Term atom) {
    return atom.is(Op::Less) && atom[0].hasDirectly(loaded) && !atom[1].has(trait::opaque) &&
           atom[0]->range.low < 0;
  };
  for (const auto &[atom, holds] : impliedLiterals(access.condition, isUpperBound)) {
    const Term index = atom[0];
    const Term scaled = index.is(Op::Div) ? index[0] : index;
    const bool isDifference =
        scaled.is(Op::Sub) || (scaled.is(Op::Add) && scaled[1]->range.high < 0);
    if (holds && (isDifference || index->type.bits == 8) && !index.hasDirectly(trait::anyBlock))
      values.push_back({BadIndex::OneSided, index, {-1}, access.site, false});
  }
}

} // namespace

std::vector<ShownValue> valuesShownFor(const Execution &execution, const Access &access) {
  Shown values;
  // Those that only choose where another index is loaded from have their own access.
  std::vector<Term> parts{access.offset};
  for (size_t next = 0; next < parts.size(); ++next)
    for (const Term operand : parts[next]->operands)
      if (!parts[next].isVariable() && operand.exists() && operand->type != boolType &&
          operand.hasDirectly(loaded) && !llvm::is_contained(parts, operand))
        parts.push_back(operand);
  for (const Term part : parts) {
    if (part.is(Op::Load)) {
      addStored(execution, part, values);
      addTested(execution, part, values);
    } else if (part.is(Op::Symbol) && part.has(trait::ticket)) {
      addTicket(execution, part, values);
    } else if (part.is(Op::Symbol) && part->range.high < part->type.range().high) {
      values.push_back(
          {BadIndex::Clamped, part, {static_cast<int64_t>(part->range.high)}, access.site});
    } else if (part.is(Op::Min) && part[0].has(trait::opaque) != part[1].has(trait::opaque)) {
      const unsigned limit = part[0].has(trait::opaque) ? 1 : 0;
      if (const auto end = execution.lanes.valueOf(part[limit]); end.areAllKnown())
        values.push_back({BadIndex::Clamped, part[1 - limit], {end[0], end.basis}, access.site});
    }
  }
  addOneSided(access, values);
  return values;
}

} // namespace warplint
