// Statements.
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

namespace {

bool isLoop(const Stmt &statement) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement);
}

struct LoopParts {
  SmallVector<const Stmt *, 4> setUp;
  const Stmt *testVariable = nullptr;
  const Expr *test = nullptr;
  const Expr *increment = nullptr;
  const Stmt *elementVariable = nullptr;
  const Stmt *body = nullptr;
};

LoopParts partsOf(const Stmt &loop) {
  if (const auto *counted = dyn_cast<ForStmt>(&loop))
    return {.setUp = {counted->getInit()},
            .testVariable = counted->getConditionVariableDeclStmt(),
            .test = counted->getCond(),
            .increment = counted->getInc(),
            .body = counted->getBody()};
  if (const auto *range = dyn_cast<CXXForRangeStmt>(&loop))
    return {.setUp = {range->getInit(), range->getRangeStmt(), range->getBeginStmt(),
                      range->getEndStmt()},
            .test = range->getCond(),
            .increment = range->getInc(),
            .elementVariable = range->getLoopVarStmt(),
            .body = range->getBody()};
  if (const auto *plain = dyn_cast<WhileStmt>(&loop))
    return {.testVariable = plain->getConditionVariableDeclStmt(),
            .test = plain->getCond(),
            .body = plain->getBody()};
  return {.test = cast<DoStmt>(loop).getCond(), .body = cast<DoStmt>(loop).getBody()};
}

} // namespace

std::optional<int64_t> Lowering::unrollLimitOf(const AttributedStmt &statement) {
  for (const Attr *attribute : statement.getAttrs()) {
    const auto *hint = dyn_cast<LoopHintAttr>(attribute);
    if (hint == nullptr)
      continue;
    if (hint->getState() == LoopHintAttr::Disable)
      return 1;
    if (const ir::Constant *count =
            hint->getValue() != nullptr ? constantOf(*hint->getValue()) : nullptr)
      return count->integer;
  }
  return std::nullopt;
}

ir::Loop &Lowering::lowerLoop(const Stmt &statement) {
  const LoopParts parts = partsOf(statement);
  auto &node = make<ir::Loop>();
  node.runsBodyFirst = isa<DoStmt>(statement);
  const ir::Constant *fixedTest = node.runsBodyFirst ? constantOf(*parts.test) : nullptr;
  node.isMacroWrapper = fixedTest != nullptr && fixedTest->integer == 0 && fixedTest->real == 0;
  node.testHasSideEffects = parts.test != nullptr && parts.test->HasSideEffects(context);
  node.setUp = lowerAll(parts.setUp);
  node.testVariable = lowerStatement(parts.testVariable);
  node.test = lowerIfAny(parts.test);
  lowerDiscarded(node.increment, parts.increment);
  node.elementVariable = lowerStatement(parts.elementVariable);
  node.body = lowerStatement(parts.body);
  node.site = siteOf(statement.getBeginLoc());
  node.end = siteOf(parts.body->getEndLoc());
  llvm::SmallSetVector<const ir::Variable *, 8> assigned;
  forEachPart(node.isMacroWrapper ? nullptr : &statement, [&](const Stmt &part) {
    const Expr *target = assignedPlace(part);
    const DeclRefExpr *name = target != nullptr ? baseVariable(target) : nullptr;
    const auto *declared = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (declared != nullptr && declared->hasLocalStorage() && declared->getType()->isScalarType())
      assigned.insert(&variableOf(*declared));
  });
  node.assigned = image.refs<ir::Variable>(assigned);
  return node;
}

const ir::Block &Lowering::lowerBlock(const CompoundStmt &block) {
  auto &node = nodeFor<ir::Block>(block);
  SourceLocation previous = block.getLBracLoc();
  // Clang leaves no trace of a statement that it could not parse, which may have done anything.
  bool isDropped = false;
  const bool mayHaveGaps = hasErrors && !index.isInSoundMacro(block.getSourceRange());
  const auto gapBefore = [&](SourceLocation next) {
    return isDropped || (mayHaveGaps && index.hasErrorIn({previous, next}))
               ? &lowerText({previous, next})
               : nullptr;
  };
  node.items =
      image.map<ir::Block::Item>(block.body(), [&](ir::Block::Item &item, const Stmt *statement) {
        item.gapBefore = gapBefore(statement->getBeginLoc());
        item.statement = lowerStatement(statement);
        // An earlier error can spoil an initialiser that has none of its own.
        const auto *declaration = dyn_cast<DeclStmt>(statement);
        isDropped = declaration != nullptr &&
                    llvm::any_of(declaration->decls(), std::mem_fn(&Decl::isInvalidDecl));
        const bool mayHideGap = isa<DeclStmt, NullStmt>(statement);
        previous = mayHideGap ? statement->getBeginLoc() : statement->getEndLoc();
      });
  node.lastGap = gapBefore(block.getRBracLoc());
  return node;
}

const ir::Statement &Lowering::lowerIf(const IfStmt &statement) {
  auto &node = make<ir::If>();
  node.setUp = lowerAll({statement.getInit(), statement.getConditionVariableDeclStmt()});
  const Stmt *then = statement.getThen();
  const Stmt *otherwise = statement.getElse();
  if (const Expr *test = statement.getCond()) {
    const ir::Constant *folded = statement.isConstexpr() ? constantOf(*test) : nullptr;
    node.test = folded != nullptr ? folded : &lower(*test);
  } else if (statement.isNegatedConsteval()) {
    std::swap(then, otherwise);
  }
  node.then = lowerStatement(then);
  node.otherwise = lowerStatement(otherwise);
  return node;
}

const ir::Statement &Lowering::lowerSwitch(const SwitchStmt &statement) {
  auto &node = make<ir::Switch>();
  node.coversItsEnum = statement.isAllEnumCasesCovered();
  node.setUp = lowerAll({statement.getInit(), statement.getConditionVariableDeclStmt()});
  node.value = &lower(*statement.getCond());
  SmallVector<const ir::Case *> cases;
  for (const SwitchCase *label = statement.getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase())
    cases.push_back(&nodeFor<ir::Case>(*label));
  node.cases = image.refs<ir::Case>(cases);
  node.body = lowerStatement(statement.getBody());
  return node;
}

const ir::Statement &Lowering::lowerCase(const SwitchCase &label) {
  auto &node = nodeFor<ir::Case>(label);
  if (const auto *arm = dyn_cast<CaseStmt>(&label)) {
    node.low = constantOf(*arm->getLHS());
    node.high = arm->caseStmtIsGNURange() ? constantOf(*arm->getRHS()) : node.low.get();
  } else {
    node.isDefault = true;
  }
  node.body = lowerStatement(label.getSubStmt());
  return node;
}

const ir::Statement &Lowering::lowerReturn(const ReturnStmt &statement) {
  auto &node = nodeFor<ir::Return>(statement);
  lowerDiscarded(node.result, statement.getRetValue());
  if (const VarDecl *inPlace = statement.getNRVOCandidate())
    node.inPlace = &variableOf(*inPlace);
  node.site = siteOf(statement);
  return node;
}

const ir::Statement &Lowering::lowerTry(const CXXTryStmt &statement) {
  auto &node = make<ir::Try>();
  node.body = lowerStatement(statement.getTryBlock());
  node.handlers = image.map<ir::Handler>(
      llvm::seq(statement.getNumHandlers()), [&](ir::Handler &handler, unsigned number) {
        const CXXCatchStmt &clause = *statement.getHandler(number);
        if (const VarDecl *declared = clause.getExceptionDecl()) {
          const QualType type = declared->getType();
          handler.caught = identifiedTypeOf(type.getNonReferenceType());
          ir::Variable &variable = variableOf(*declared);
          variable.isTriviallyCopyable = type.isTriviallyCopyableType(context);
          handler.variable = &variable;
        }
        handler.body = lowerStatement(clause.getHandlerBlock());
      });
  node.handlersSite = siteOf({statement.getHandler(0)->getBeginLoc(), statement.getEndLoc()});
  return node;
}

const ir::Statement &Lowering::lowerAssembly(const GCCAsmStmt &statement) {
  auto &node = make<ir::Assembly>();
  node.code = image.text(statement.getAsmString());
  node.site = siteOf(statement);
  for (unsigned number = 0; number < statement.getNumClobbers(); ++number)
    node.clobbersMemory = node.clobbersMemory || statement.getClobber(number) == "memory";
  node.inputs = image.map<ir::Ref<ir::Expression>>(
      statement.inputs(),
      [&](ir::Ref<ir::Expression> &input, const Stmt *one) { input = &lower(*cast<Expr>(one)); });
  node.outputs = image.map<ir::Assembly::Output>(
      llvm::seq(statement.getNumOutputs()), [&](ir::Assembly::Output &output, unsigned number) {
        const Expr &target = *statement.getOutputExpr(number);
        lowerPlace(output.place, target);
        output.scalar = typeOf(target.getType())->scalar;
        output.isAlsoInput = statement.isOutputPlusConstraint(number);
      });
  node.isVolatile = statement.isVolatile() || statement.getNumOutputs() == 0;
  return node;
}

ArrayRef<ir::Ref<ir::Statement>> Lowering::lowerAll(ArrayRef<const Stmt *> statements) {
  SmallVector<const ir::Statement *, 4> lowered;
  for (const Stmt *statement : statements)
    if (statement != nullptr)
      lowered.push_back(lowerStatement(statement));
  return image.refs<ir::Statement>(lowered);
}

const ir::Statement *Lowering::lowerStatement(const Stmt *statement) {
  if (statement == nullptr)
    return nullptr;
  if (const auto *expression = dyn_cast<Expr>(statement)) {
    auto &node = make<ir::Evaluate>();
    wholeStatement = expression;
    lowerDiscarded(node.expression, expression);
    return &node;
  }
  if (isLoop(*statement))
    return &lowerLoop(*statement);
  switch (statement->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return &lowerBlock(*cast<CompoundStmt>(statement));
  case Stmt::DeclStmtClass: {
    auto &node = make<ir::Declare>();
    SmallVector<const ir::Variable *, 2> declared;
    for (const Decl *declaration : cast<DeclStmt>(statement)->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        declareLocal(*variable, declared);
    node.variables = image.refs<ir::Variable>(declared);
    return &node;
  }
  case Stmt::AttributedStmtClass: {
    const auto &hinted = *cast<AttributedStmt>(statement);
    if (!isLoop(*hinted.getSubStmt()))
      return lowerStatement(hinted.getSubStmt());
    ir::Loop &loop = lowerLoop(*hinted.getSubStmt());
    // An empty optional's copy would bring stray bytes into the fingerprints.
    if (const std::optional<int64_t> limit = unrollLimitOf(hinted))
      loop.unrollLimit.emplace(*limit);
    return &loop;
  }
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return &lowerCase(*cast<SwitchCase>(statement));
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass: {
    auto &node = make<ir::Jump>();
    node.isBreak = isa<BreakStmt>(statement);
    node.site = siteOf(*statement);
    return &node;
  }
  case Stmt::IfStmtClass:
    return &lowerIf(*cast<IfStmt>(statement));
  case Stmt::SwitchStmtClass:
    return &lowerSwitch(*cast<SwitchStmt>(statement));
  case Stmt::ReturnStmtClass:
    return &lowerReturn(*cast<ReturnStmt>(statement));
  case Stmt::GotoStmtClass:
    return &lowerGoto(*cast<GotoStmt>(statement));
  case Stmt::LabelStmtClass:
    return &lowerLabel(*cast<LabelStmt>(statement));
  case Stmt::CXXTryStmtClass:
    return &lowerTry(*cast<CXXTryStmt>(statement));
  case Stmt::GCCAsmStmtClass:
    return &lowerAssembly(*cast<GCCAsmStmt>(statement));
  case Stmt::NullStmtClass:
    return &make<ir::Nothing>();
  default:
    return &lowerText(statement->getSourceRange());
  }
}

} // namespace warplint
