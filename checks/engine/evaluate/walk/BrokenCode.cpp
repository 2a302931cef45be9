// Code that did not parse may do anything to the variables that it names, and may be a guard.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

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
    const ir::List<ir::Text> &names = variable->isNumber ? text.changed : text.used;
    const bool isNamed =
        std::ranges::find(names, variable->name.view(), &ir::Text::view) != names.end();
    if ((isNamed || text.isUnreadable) && !(variable->isNumber && variable->isConstant))
      touched.push_back(address);
  }
  llvm::sort(touched, [](Term left, Term right) { return left->id < right->id; });
  for (const Term address : touched) {
    machine.escape(address, site);
    if (machine.isDevice())
      machine.forgetReachable(address);
  }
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
  runBrokenCode(site, expression.mayBeGuard);
  return unknownOf(expression, slot);
}

} // namespace warplint
