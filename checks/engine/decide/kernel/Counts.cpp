#include "engine/decide/kernel/Counts.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Surplus.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

bool isNumber(const Binding &binding) {
  return !binding.argument.isAddress() && !binding.argument.isReal() &&
         binding.argument->type.bits >= intType.bits && binding.argument->type != pointerType;
}

/// Whatever the inputs are, the count has been rounded up to whole blocks, or the grid down.
bool hasNoSpareThreads(Term count, Term blocks, int64_t block) {
  const Polynomial sum(count);
  if (sum.isConstant())
    return false;
  const std::optional<Rounding> quotient = quotientOf(blocks);
  return (quotient && quotient->unit.equals(block) &&
          (Polynomial(quotient->items) - sum).isZero()) ||
         llvm::all_of(sum.coefficients(),
                      [&](const auto &entry) { return entry.second % block == 0; });
}

const Binding *countOf(const Launch &launch, unsigned axis) {
  const std::optional<Rounding> rounding = roundingOf(launch.grid[axis]);
  const auto found = llvm::find_if(launch.bindings, [&](const Binding &binding) {
    return rounding && isNumber(binding) &&
           (Polynomial(binding.argument) - Polynomial(rounding->items)).isZero();
  });
  return found != launch.bindings.end() ? &*found : nullptr;
}

} // namespace

bool usesGlobalIndex(const Walk &kernel, const Access &access, unsigned axis) {
  const ThreadSpace &threads = kernel.threads;
  const Polynomial address(access.offset);
  const std::optional<Polynomial> perBlock = address.slope(threads.blockIdx[axis]);
  const std::optional<Polynomial> perThread = address.slope(threads.threadIdx[axis]);
  return perBlock && perThread && !perThread->isZero() &&
         (*perBlock - Polynomial(perThread->toTerm() * toOffset(threads.blockDim[axis]))).isZero();
}

std::optional<Violated<IgnoredCount>> findUncomparedCount(const Execution &execution,
                                                          const Access &access) {
  const Scenario &scenario = execution.scenario;
  if (scenario.launch == nullptr || scenario.aims)
    return std::nullopt;
  const bool hasOtherGuard = llvm::any_of(std::array{0U, 1U, 2U}, [&](unsigned axis) {
    return !guardsOn(access.condition, trait::block(axis)).empty();
  });
  // What is not followed may be the guard, unless the kernel spells that of another axis out.
  if (!hasOtherGuard && surelyReachable(access.condition).isFalse())
    return std::nullopt;
  for (const unsigned axis : unguardedAxes(access)) {
    const int64_t threads = scenario.grid[axis] * scenario.block[axis];
    if (scenario.block[axis] == 1 || !access.offset.has(trait::block(axis)) ||
        !access.offset.has(trait::thread(axis)))
      continue;
    std::vector<std::pair<const Binding *, bool>> fitting;
    for (const auto &[binding, own] :
         llvm::zip(scenario.launch->bindings, execution.kernel.parameters)) {
      const Wide value =
          isNumber(binding) ? scenario.inputs.evaluate(binding.argument).value_or(0) : 0;
      const bool isOfGrid = !binding.argument.has(ValueSearch::open) ||
                            variablesOf(binding.argument, ValueSearch::open) ==
                                variablesOf(scenario.launch->grid[axis], ValueSearch::open);
      if (isOfGrid && !binding.name.empty() && value <= threads &&
          value > threads - scenario.block[axis] && value > 1)
        fitting.emplace_back(&binding, own.isRead);
    }
    if (fitting.empty())
      continue;
    // Where the data is square, its sizes come in the order of the axes.
    const auto [count, isRead] = fitting[std::min<size_t>(axis, fitting.size() - 1)];
    // A count that is read has another use, such as a pitch, unless its sibling is a bound too.
    if ((!isRead || hasOtherGuard) &&
        !hasNoSpareThreads(count->argument, scenario.launch->grid[axis], scenario.block[axis]))
      return {{{axis, scenario.launch, count}, {Harm::Fault, Ground::OutOfSight}}};
  }
  return std::nullopt;
}

std::optional<UnevenGuard> findUnevenGuard(const Execution &execution) {
  const Trace &trace = execution.trace;
  const Walk &kernel = execution.kernel;
  const auto boundsOn = [](const Access &access) {
    const std::vector<Term> indices =
        partsOf(access.offset, trait::anyThread, [](Term) { return true; });
    std::vector<Literal> bounds = impliedLiterals(access.condition, [&](Term atom) {
      return atom.is(Op::Less) && !atom[1].has(trait::anyThread) &&
             atom[1].has(ValueSearch::open) && !atom[0].isVariable() &&
             llvm::is_contained(indices, atom[0]);
    });
    std::erase_if(bounds, [](const Literal &one) { return !one.holds; });
    return bounds;
  };
  constexpr ObjectId anyBuffer = INT32_MAX;
  llvm::DenseMap<std::pair<ObjectId, Term>, const Access *> unguarded;
  for (const Access &access : kernel.all<Access>()) {
    const Object &buffer = trace.objects[access.object];
    if (buffer.space == Space::Local || buffer.size.exists() || buffer.space == Space::Shared ||
        !access.offset.hasDirectly(trait::anyThread))
      continue;
    llvm::SmallVector<std::pair<ObjectId, Term>, 2> keys{{access.object, access.offset}};
    // Where the grid is the code's own, that says whether it has threads to spare.
    if (execution.scenario.isGridAssumed[0] && execution.scenario.launch != nullptr &&
        !access.writes() && access.offset.is(Op::Mul) && access.offset[1].equals(access.width()) &&
        access.offset.hasDirectly(trait::blockX))
      keys.emplace_back(anyBuffer, access.offset[0]);
    for (const auto &key : keys) {
      const auto earlier = unguarded.find(key);
      if (!access.condition.hasDirectly(trait::anyThread))
        unguarded.try_emplace(key, &access);
      else if (earlier != unguarded.end() && !boundsOn(access).empty() &&
               !earlier->second->condition.hasDirectly(trait::unknown))
        return UnevenGuard{earlier->second, &access};
    }
  }
  return std::nullopt;
}

std::optional<Violated<IgnoredCount>> findCrossedGuard(const Execution &execution,
                                                       const Access &access) {
  const Launch *launch = execution.scenario.launch;
  if (launch == nullptr || !access.condition.has(trait::block(1) | trait::block(2)) ||
      !execution.isGlobal(access))
    return std::nullopt;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::vector<Term> guards = guardsOn(access.condition, trait::block(axis));
    const Binding *count = guards.size() == 1 ? countOf(*launch, axis) : nullptr;
    for (unsigned other = 0; count != nullptr && other < 3; ++other) {
      const Binding *crossed = countOf(*launch, other);
      if (crossed == nullptr || crossed->argument == count->argument ||
          withoutCasts(guards[0][1]) != crossed->parameter ||
          guards[0].has(trait::anyBlock & ~trait::block(axis)) ||
          !usesGlobalIndex(execution.kernel, access, axis) ||
          llvm::any_of(atomsOf(launch->path()), [&](Term atom) {
            return atom == equal(count->argument, crossed->argument);
          }))
        continue;
      const bool isOpaque =
          count->argument.has(trait::opaque) || crossed->argument.has(trait::opaque);
      return {{{axis, launch, count, crossed},
               {Harm::Fault, isOpaque ? Ground::OutOfSight : Ground::Input}}};
    }
  }
  return std::nullopt;
}

} // namespace warplint
