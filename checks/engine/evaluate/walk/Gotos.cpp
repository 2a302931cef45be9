// A forward `goto` parks its state at its label. Any other makes what it can change opaque.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

using namespace clang;

void Walker::executeGoto(const GotoStmt &statement) {
  const LabelDecl *label = statement.getLabel();
  const SourceManager &sources = context.getSourceManager();
  if (label->getStmt() == nullptr ||
      sources.isBeforeInTranslationUnit(label->getStmt()->getBeginLoc(), statement.getBeginLoc())) {
    // The label has made room for whatever comes back to it.
    if (machine.isDevice())
      machine.record(Unseen(), siteOf(statement));
    machine.stop();
    return;
  }
  // The variables that outlive the jump are those of the innermost block that holds both ends.
  SourceLocation sharedUntil = active->function->getBody()->getBeginLoc();
  forEachPart(active->function->getBody(), [&](const Stmt &part) {
    const auto holds = [&](const Stmt &inner) {
      return sources.isPointWithin(inner.getBeginLoc(), part.getBeginLoc(), part.getEndLoc());
    };
    if (isa<CompoundStmt>(part) && holds(statement) && holds(*label->getStmt()))
      for (const Stmt *child : part.children())
        if (!sources.isBeforeInTranslationUnit(statement.getBeginLoc(), child->getBeginLoc()))
          sharedUntil = child->getBeginLoc();
  });
  size_t depth = cleanups.size();
  while (depth > active->returned.cleanupDepth && cleanups[depth - 1].declaredAt.isValid() &&
         sources.isBeforeInTranslationUnit(sharedUntil, cleanups[depth - 1].declaredAt))
    --depth;
  unwindTo(depth);
  machine.memory.merge(active->gotos[label], machine.state);
}

void Walker::executeLabel(const LabelStmt &statement) {
  if (auto *const parked = active->gotos.find(statement.getDecl()); parked != active->gotos.end()) {
    machine.memory.merge(machine.state, parked->second);
    active->gotos.erase(parked);
  }
  makeRoomForReturn(statement);
  execute(statement.getSubStmt());
}

/// A label that a later `goto` comes back to begins a loop, and all that this can change is opaque.
void Walker::makeRoomForReturn(const LabelStmt &label) {
  const Stmt &body = *active->function->getBody();
  bool isPassed = false;
  bool isLoopHead = false;
  forEachPart(&body, [&](const Stmt &part) {
    isPassed = isPassed || &part == &label;
    const auto *jump = dyn_cast<GotoStmt>(&part);
    isLoopHead = isLoopHead || (isPassed && jump != nullptr && jump->getLabel() == label.getDecl());
  });
  if (!isLoopHead || machine.state.isDead())
    return;
  const SiteId site = siteOf(label);
  machine.noteGap({Reason::Unmodelled, "a 'goto' leads backwards", site});
  SideEffects effects;
  const SourceManager &sources = context.getSourceManager();
  forEachPart(&body, [&](const Stmt &part) {
    if (isa<CompoundStmt>(part))
      for (const Stmt *child : part.children())
        if (!sources.isBeforeInTranslationUnit(child->getBeginLoc(), label.getBeginLoc()))
          effects.add(child);
  });
  const auto addressIfKnown = [&](const VarDecl *variable) {
    const Term local = active->variables.lookup(variable);
    return local.exists() || variable->hasGlobalStorage() ? local : capturedAddress(*variable);
  };
  for (const VarDecl *variable : effects.followed)
    if (const Term address = addressIfKnown(variable); address.exists())
      machine.forgetPointees(address);
  for (const VarDecl *variable : effects.changed) {
    if (const Term address = addressIfKnown(variable); address.exists()) {
      machine.escape(address, site);
      machine.forgetReachable(address);
    }
  }
  if (active->self.exists())
    machine.forgetReachable(active->self);
  if (!machine.isDevice()) {
    forgetGlobalsOf(sideEffects.of(*active->function));
    machine.forgetExposed();
  }
}

/// At the end of a function, for jumps whose label the walk did not meet.
void Walker::abandonJumps(SiteId site) {
  for (auto &[label, state] : std::exchange(active->gotos, {})) {
    machine.memory.merge(machine.state, state);
    machine.noteGap({Reason::Unmodelled, "a 'goto' leads into a loop or a 'switch'",
                     sites.of(label->getLocation())});
    for (const ParmVarDecl *parameter : active->function->parameters())
      if (const Term address = active->variables.lookup(parameter); address.exists())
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
