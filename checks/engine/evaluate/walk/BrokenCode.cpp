// Code that did not parse may do anything to the variables that it names, and may be a guard.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

namespace {

bool isAmong(const ir::List<ir::Text> &names, const ir::Variable &variable) {
  return std::ranges::find(names, variable.name.view(), &ir::Text::view) != names.end();
}

/// On the host, a test that did not parse may be all that keeps an input in its range.
void doubtInputs(Walker &walker, const ir::List<ir::Text> &tested, SiteId site) {
  Machine &machine = walker.machine;
  if (machine.isDevice())
    return;
  SmallVector<Term, 4> doubted;
  for (const auto &[variable, address] : walker.active->variables) {
    if (!isAmong(tested, *variable))
      continue;
    const std::optional<ScalarType> scalar = variable->type->scalar;
    if (!scalar || *scalar == pointerType || machine.peek(address, *scalar).has(trait::input))
      doubted.push_back(address);
  }
  llvm::sort(doubted, [](Term left, Term right) { return left->id < right->id; });
  for (const Term address : doubted) {
    machine.escape(address, site);
    machine.forgetReachable(address);
  }
}

} // namespace

void Walker::runBrokenCode(SiteId site, bool mayBeGuard) {
  machine.noteGap({Reason::Unparsed, "some code did not parse", site});
  if (!machine.isDevice())
    return machine.runUnseenCode(site);
  if (mayBeGuard)
    machine.assume(machine.unknown(boolType));
  machine.record(Unseen(), site);
  machine.forgetSharedData();
}

void Walker::perform(const ir::Unparsed &text) {
  const SiteId site = siteOf(text.site);
  SmallVector<Term, 8> touched;
  if (active->self.exists())
    touched.push_back(active->self);
  for (const auto &[variable, address] : active->variables) {
    const bool isNamed = isAmong(variable->isNumber ? text.changed : text.used, *variable);
    if ((isNamed || text.isUnreadable) && !(variable->isNumber && variable->isConstant))
      touched.push_back(address);
  }
  llvm::sort(touched, [](Term left, Term right) { return left->id < right->id; });
  for (const Term address : touched) {
    machine.escape(address, site);
    if (machine.isDevice())
      machine.forgetReachable(address);
  }
  if (text.mayLeave && text.compares)
    doubtInputs(*this, text.used, site);
  runBrokenCode(site, text.mayLeave);
}

Term Walker::compute(const ir::Broken &expression, Term slot) {
  const SiteId site = siteOf(expression.site);
  for (const ir::Expression *operand : expression.operands) {
    const Term value = evaluate(*operand);
    machine.use(value);
    machine.escape(value, site);
    machine.forgetReachable(value);
  }
  doubtInputs(*this, expression.tested, site);
  runBrokenCode(site, expression.mayBeGuard);
  return unknownOf(expression, slot);
}

} // namespace warplint
