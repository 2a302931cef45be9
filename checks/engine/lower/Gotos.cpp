// Labels, and which way each `goto` leads.
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

const ir::Statement &Lowering::lowerGoto(const GotoStmt &statement) {
  auto &node = make<ir::Goto>();
  node.site = siteOf(statement);
  const LabelStmt *label = statement.getLabel()->getStmt();
  if (label == nullptr || current == nullptr ||
      sources.isBeforeInTranslationUnit(label->getBeginLoc(), statement.getBeginLoc()))
    return node;
  node.label = &nodeFor<ir::Label>(*label);
  forEachPart(current->getBody(), [&](const Stmt &part) {
    const auto holds = [&](const Stmt &inner) {
      return sources.isPointWithin(inner.getBeginLoc(), part.getBeginLoc(), part.getEndLoc());
    };
    if (isa<CompoundStmt>(part) && holds(statement) && holds(*label))
      node.shared = &nodeFor<ir::Block>(part);
  });
  return node;
}

const ir::Statement &Lowering::lowerLabel(const LabelStmt &label) {
  auto &node = nodeFor<ir::Label>(label);
  node.name = siteOf(label.getDecl()->getLocation());
  node.body = lowerStatement(label.getSubStmt());
  const Stmt *body = current != nullptr ? current->getBody() : nullptr;
  bool isPassed = false;
  forEachPart(body, [&](const Stmt &part) {
    isPassed = isPassed || &part == &label;
    const auto *jump = dyn_cast<GotoStmt>(&part);
    node.isLoopHead |= isPassed && jump != nullptr && jump->getLabel() == label.getDecl();
  });
  if (!node.isLoopHead)
    return node;
  node.site = siteOf(label);
  SmallVector<const Stmt *> later;
  forEachPart(body, [&](const Stmt &part) {
    if (isa<CompoundStmt>(part))
      for (const Stmt *child : part.children())
        if (!sources.isBeforeInTranslationUnit(child->getBeginLoc(), label.getBeginLoc()))
          later.push_back(child);
  });
  describeEffects(node.effects, later, [](const ValueDecl &) { return true; });
  return node;
}

} // namespace warplint
