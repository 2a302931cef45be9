#include "engine/evaluate/machine/Machine.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

// Sizes of conditions, in nodes of their diagrams.
constexpr size_t simpleFact = 3;
constexpr size_t smallPath = 48;
constexpr size_t largePath = 256;

bool isAboutTensors(Term atom) { return atom.has(trait::tensor); }

} // namespace

Walk &Machine::beginWalk(Walk::Kind kind, std::string name, SiteId site) {
  current = &trace.walks.emplace_back();
  current->kind = kind;
  current->name = std::move(name);
  current->site = site;
  state = {};
  state.path = terms.boolean(true);
  frame = 0;
  memory.beginWalk();
  allocations.clear();
  exposed.clear();
  globals.clear();
  fields.clear();
  columns.clear();
  hasRunUnseenCode = false;
  shedTensorFacts.clear();
  knownOfTensors = {};
  tensors.beginWalk();
  runtime.beginWalk();
  return *current;
}

void Machine::endWalk() {
  assert(muted == 0 && loopDepth == 0 && destructorDepth == 0 && borrowed.empty());
  for (const Term value : std::exchange(terms.tooDeep, {}))
    explain(value, {Origin::Limit, 0, "is computed in too many steps"});
  llvm::DenseMap<Term, Term> cache;
  for (AnyEvent &event : current->events) {
    std::visit([&](Event &base) { base.condition = withAtoms(base.condition, settled, cache); },
               event);
    if (auto *status = std::get_if<Status>(&event)) {
      status->isUsed = usedValues.contains(status->value);
      status->droppedAt = droppedStatuses.lookup(status->value);
      status->isFatal = status->isAtExit && settled.lookup(equal(status->value, 0));
    }
  }
  unusedLoads.dropFrom(*current, trace);
  current->events.shrink_to_fit();
}

void Machine::shedFacts(Term before) {
  // A status that must have had one value has it for good.
  for (Term rest = state.path; newestAtomId(rest) > newestAtomId(before); state.path = rest) {
    const std::optional<Literal> literal = takeNewestLiteral(rest);
    if (!literal || !literal->atom.has(trait::status))
      break;
    settled[literal->atom] = literal->holds;
  }
  if (state.path == before || state.isDead() || isDevice())
    return;
  const size_t size = sizeOf(state.path);
  if (size <= smallPath || (size <= largePath && size <= sizeOf(before) + simpleFact))
    return;
  const Term after = std::exchange(state.path, before);
  if (muted != 0)
    return;
  if (after.has(trait::tensor)) {
    shedTensorFacts.push_back({before, after, impliedLiterals(after, isAboutTensors)});
    knownOfTensors = {};
  }
  // A call that may fail rules out no input.
  Substitution succeeding;
  for (const Term status : variablesOf({before, after}, trait::status))
    succeeding.replace(status, status.like(0));
  if (const Term goesOn = succeeding(after); !goesOn.isFalse())
    trace.deadEnds.push_back(succeeding(before) && !goesOn);
}

const std::vector<Literal> &Machine::tensorFacts() {
  auto &[path, literals] = knownOfTensors;
  if (std::exchange(path, state.path) == state.path)
    return literals;
  literals = state.isDead() ? std::vector<Literal>() : impliedLiterals(path, isAboutTensors);
  llvm::SmallDenseSet<Term, 32> listed;
  for (const Literal &literal : literals)
    listed.insert(literal.atom);
  // What a statement sheds implies the paths on which the statements inside it shed theirs.
  Term outer = path;
  llvm::SmallDenseSet<Term, 4> passed;
  for (const ShedFact &fact : llvm::reverse(shedTensorFacts)) {
    if (!passed.contains(fact.before) && !implies(path, fact.before) &&
        !implies(outer, fact.before))
      continue;
    passed.insert(fact.before);
    outer = fact.after;
    for (const Literal &literal : fact.literals)
      if (listed.insert(literal.atom).second)
        literals.push_back(literal);
  }
  return literals;
}

Term Machine::withSettledStatuses(Term condition) const {
  llvm::DenseMap<Term, Term> cache;
  return condition.has(trait::status) ? withAtoms(condition, settled, cache) : condition;
}

bool Machine::isDoubtful(Term guard) const {
  constexpr Traits unfixed = trait::input | trait::opaque | trait::iteration | trait::address;
  return !isDevice() && guard.has(unfixed) && !implies(state.path, withSettledStatuses(guard));
}

Term Machine::refined(Term value, Term path) const {
  while (value.is(Op::Select) && value->type != boolType) {
    const Term guard = withSettledStatuses(value[0]);
    if (implies(path, guard))
      value = value[1];
    else if (excludes(path, guard))
      value = value[2];
    else
      break;
  }
  return value;
}

Term Machine::unknown(ScalarType type, Traits origin) {
  const Term value = terms.symbol(type, origin | (isDevice() ? trait::lane | trait::varying : 0));
  return type == pointerType ? memory.asPointer(value) : value;
}

Term Machine::newVariable(std::string name, const TypeInfo &type, SiteId site, Lifetime lifetime,
                          Traits origin) {
  Object object;
  object.space = isDevice() ? Space::Local : Space::Host;
  object.name = std::move(name);
  object.site = site;
  if (type.size > 0)
    object.size = terms.constant(type.size);
  object.extents = type.extents;
  object.elementSize = type.elementSize;
  const ObjectId id = memory.create(std::move(object), lifetime, origin);
  memory.region(id).isWatched = isDevice() && type.holdsArray;
  return terms.pointer(id);
}

void Machine::synchronize(Barrier::Scope scope, SiteId site, int64_t groupSize,
                          Barrier::Strength strength) {
  Barrier event;
  event.scope = scope;
  event.groupSize = groupSize;
  event.strength = scope == Barrier::Group ? strength : Barrier::Whole;
  record(event, site);
  forgetSharedData();
}

void Machine::exitThreads(Term condition, bool isFailure, SiteId site) {
  ThreadExit event;
  event.isFailure = isFailure;
  if (isDevice())
    record(event, site, condition);
  assume(!condition);
}

void Machine::explain(Term value, Origin origin) {
  if (muted == 0 && value.exists() && value.is(Op::Symbol) && value.has(trait::opaque))
    trace.origins.try_emplace(value, origin);
}

void Machine::giveUp(Term address, int64_t size, Origin why, Traits origin) {
  const Term bytes = unknown(offsetType, origin);
  trace.origins.try_emplace(bytes, why);
  fill(address, terms.constant(size), bytes);
}

void Machine::noteGap(Reason gap) {
  if (muted == 0 && !state.isDead() && !llvm::is_contained(current->gaps, gap))
    current->gaps.push_back(std::move(gap));
}

void Machine::use(Term value) {
  if (!value.exists() || !value.has(trait::status) || !usedValues.insert(value).second)
    return;
  for (const Term operand : value->operands)
    use(operand);
}

void Machine::drop(Term value, SiteId site) {
  if (value.has(trait::status) && value->type != boolType)
    for (const Term choice : choicesOf(value))
      droppedStatuses.try_emplace(choice, site);
}

} // namespace warplint
