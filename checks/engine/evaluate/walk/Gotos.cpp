// A forward `goto` parks its state at its label. Any other makes what it can change opaque.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

void Walker::perform(const ir::Goto &statement) {
  if (!statement.label) {
    // The label has made room for whatever comes back to it.
    if (machine.isDevice())
      machine.record(Unseen(), siteOf(statement.site));
    machine.stop();
    return;
  }
  size_t depth = active->returned.cleanupDepth;
  for (const auto &[block, depthInBlock] : active->blocks)
    if (block == statement.shared)
      depth = depthInBlock;
  unwindTo(depth);
  machine.memory.merge(active->gotos[statement.label], machine.state);
}

void Walker::perform(const ir::Label &label) {
  if (auto *const parked = active->gotos.find(&label); parked != active->gotos.end()) {
    machine.memory.merge(machine.state, parked->second);
    active->gotos.erase(parked);
  }
  if (label.isLoopHead && !machine.state.isDead())
    makeRoomForReturn(label);
  execute(label.body);
}

/// A label that a later `goto` comes back to begins a loop, and all that this can change is opaque.
void Walker::makeRoomForReturn(const ir::Label &label) {
  const SiteId site = siteOf(label.site);
  machine.noteGap({Reason::Unmodelled, "a 'goto' leads backwards", site});
  const auto addressIfKnown = [&](const ir::Variable *variable) {
    const Term local = active->variables.lookup(variable);
    return local.exists() || variable->isStatic ? local : capturedAddress(variable);
  };
  for (const ir::Variable *variable : label.effects.followed)
    if (const Term address = addressIfKnown(variable); address.exists())
      machine.forgetPointees(address);
  for (const ir::Variable *variable : label.effects.changed) {
    if (const Term address = addressIfKnown(variable); address.exists()) {
      machine.escape(address, site);
      machine.forgetReachable(address);
    }
  }
  if (active->self.exists())
    machine.forgetReachable(active->self);
  if (!machine.isDevice()) {
    forgetGlobalsOf(*active->function);
    machine.forgetExposed();
  }
}

/// At the end of a function, for jumps whose label the walk did not meet.
void Walker::abandonJumps(SiteId site) {
  for (auto &[label, state] : std::exchange(active->gotos, {})) {
    machine.memory.merge(machine.state, state);
    machine.noteGap(
        {Reason::Unmodelled, "a 'goto' leads into a loop or a 'switch'", ownSiteOf(label->name)});
    for (const ir::Parameter &parameter : active->function->parameters)
      if (const Term address = active->variables.lookup(parameter.variable); address.exists())
        machine.forgetReachable(address);
    if (active->self.exists())
      machine.forgetReachable(active->self);
    if (active->result.exists())
      machine.forget(active->result);
    if (machine.isDevice())
      machine.record(Unseen(), site);
    else
      machine.runUnseenCode(site);
  }
}

} // namespace warplint
