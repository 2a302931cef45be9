#include "repair/Calls.h"

namespace warplint {

using namespace clang;

namespace {

/// Programs call these to learn whether something is so, and a failure is one of the answers.
bool mayFailByDesign(StringRef api) {
  return llvm::any_of(std::array{"Query", "PeerAccess", "GetDeviceCount"},
                      [&](StringRef part) { return api.contains(part); });
}

bool mentions(const Stmt *code, const ValueDecl &variable) {
  bool isMentioned = false;
  forEachPart(code, [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    isMentioned = isMentioned || (name != nullptr && name->getDecl() == &variable);
  });
  return isMentioned;
}

bool isAssigned(const Stmt *code, const ValueDecl &variable) {
  bool isFound = false;
  forEachPart(code, [&](const Stmt &part) {
    const auto *binary = dyn_cast<BinaryOperator>(&part);
    const auto *unary = dyn_cast<UnaryOperator>(&part);
    const Expr *target = binary != nullptr && binary->isAssignmentOp() ? binary->getLHS() : nullptr;
    if (unary != nullptr && unary->isIncrementDecrementOp())
      target = unary->getSubExpr();
    isFound = isFound || (target != nullptr && target->getReferencedDeclOfCallee() == &variable);
  });
  return isFound;
}

bool isNull(const Expr *value) {
  const Expr *bare = value != nullptr ? value->IgnoreParenCasts() : nullptr;
  const auto *number = dyn_cast_or_null<IntegerLiteral>(bare);
  return isa_and_nonnull<CXXNullPtrLiteralExpr, GNUNullExpr>(bare) ||
         (number != nullptr && number->getValue().isZero());
}

/// A macro that is a block would part from that `else`, and one that is an `if` would take it.
bool precedesElse(const Spot &spot, size_t depth) {
  for (; depth > 0 && !spot.isInBlock(depth); --depth)
    if (const auto *choice = dyn_cast<IfStmt>(spot.path[depth - 1]);
        choice != nullptr && choice->getThen() == spot.path[depth] && choice->getElse() != nullptr)
      return true;
  return false;
}

/// Whether control passes `first` on every way to `second`, which follows it.
bool dominates(const Spot &first, const Spot &second) {
  const auto [own, other] = std::ranges::mismatch(first.path, second.path);
  for (auto node = own; node != first.path.end() && node + 1 != first.path.end(); ++node) {
    const auto *choice = dyn_cast<IfStmt>(*node);
    const bool isConditional =
        isa<ForStmt, WhileStmt, SwitchStmt, CXXForRangeStmt, LambdaExpr>(*node) ||
        (choice != nullptr && choice->getCond() != node[1]);
    if (isConditional)
      return false;
  }
  return own != first.path.begin() && isa<CompoundStmt>(own[-1]);
}

} // namespace

std::string CallRepairs::statement(const Spot &spot, StringRef function, StringRef argument) {
  const std::string call = (function + "(" + argument + ")").str();
  const FunctionDecl *callee = checkers.functionNamed(function);
  const bool needsCheck = !isa<CXXDestructorDecl>(spot.function) && callee != nullptr &&
                          statusKindOf(callee->getReturnType()) != StatusKind::None;
  const std::string checker = needsCheck ? checkers.find(spot, function, argument).name : "";
  return (checker.empty() ? call : checker + "(" + call + ")") + ";";
}

Fix CallRepairs::checkCall(const Remedy &remedy, const Spot &spot) {
  const size_t depth = spot.statementDepth();
  const auto *code = dyn_cast<Expr>(spot.path[depth]);
  const auto *call = code != nullptr ? dyn_cast<CallExpr>(code->IgnoreImplicit()) : nullptr;
  if (call == nullptr || !outline.isExactly(*call, remedy.place) ||
      spot.path[depth - 1]->getBeginLoc().isMacroID() || spot.function->hasAttr<CUDADeviceAttr>() ||
      isKernel(*spot.function) ||
      (!call->isTypeDependent() && statusKindOf(call->getType()) == StatusKind::None))
    return {};
  SmallVector<StringRef> variables;
  forEachPart(call, [&](const Stmt &part) {
    if (const auto *name = dyn_cast<Expr>(&part); isa_and_nonnull<VarDecl, FieldDecl>(
            name != nullptr ? name->getReferencedDeclOfCallee() : nullptr))
      variables.push_back(cast<NamedDecl>(name->getReferencedDeclOfCallee())->getName());
  });
  const auto [checker, isSafe] = checkers.find(spot, remedy.subject, variables);
  if (checker.empty() || precedesElse(spot, depth))
    return {};
  // The commas of template arguments would split a macro's argument.
  const bool hasBareComma = outline.textOf(call->getCallee()->getSourceRange()).contains(',');
  const Location &at = remedy.place;
  return {
      "check the status with '" + checker + "'",
      isSafe && !mayFailByDesign(remedy.subject),
      {{{at.file, at.line, at.column, at.line, at.column}, checker + (hasBareComma ? "((" : "(")},
       {{at.file, at.endLine, at.endColumn, at.endLine, at.endColumn}, hasBareComma ? "))" : ")"}}};
}

Fix CallRepairs::checkLaunch(const Remedy & /*remedy*/, const Spot &spot) {
  const size_t depth = spot.statementDepth();
  const auto [checker, isSafe] = checkers.find(spot, "cudaGetLastError");
  if (!isa<Expr>(spot.path[depth]) || checker.empty())
    return {};
  return {"check the launch with '" + checker + "'", isSafe,
          outline.insert(spot, depth, Outline::Side::After, checker + "(cudaGetLastError());")};
}

std::string CallRepairs::releaserOf(const Remedy &remedy) const {
  StringRef name = remedy.operand;
  name.consume_back("Async");
  // The driver's and the libraries' names are macros for versioned ones.
  const FunctionDecl *function = checkers.functionNamed(name);
  if (function == nullptr)
    function = checkers.functionNamed((name + "_v2").str());
  const ApiCall *api = findApiCall(name);
  const bool takesAddress = api != nullptr && api->indexOf(Role::ResourceAddress);
  return function != nullptr && function->getMinRequiredArguments() == 1 && !takesAddress
             ? name.str()
             : "";
}

Fix CallRepairs::release(const Remedy &remedy, const Spot &spot) {
  const std::string releaser = releaserOf(remedy);
  const Spot made = outline.find(remedy.other);
  const VarDecl *variable = spot.variableNamed(remedy.subject);
  if (releaser.empty() || variable == nullptr || made.function != spot.function ||
      made.variableNamed(remedy.subject) != variable || isAssigned(spot.path.front(), *variable))
    return {};
  const size_t depth = spot.statementDepth();
  const Stmt *exit = spot.path[depth];
  const auto *block = dyn_cast<CompoundStmt>(spot.path.back());
  const bool startsNull = isNull(variable->getInit()) && releaser.find("Free") != std::string::npos;
  if (!dominates(made, spot) && !startsNull)
    return {};
  Fix fix{"release '" + remedy.subject + "' with '" + releaser + "'", false, {}};
  const std::string text = statement(spot, releaser, remedy.subject);
  if (block != nullptr && outline.holds(block->getRBracLoc(), remedy.place))
    fix.edits = outline.append(*block, text);
  else if (depth > 0 && outline.locate(exit->getSourceRange()).column == remedy.place.column &&
           exit->getBeginLoc().isFileID() &&
           !isa<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(exit) &&
           !mentions(exit, *variable))
    fix.edits = outline.insert(spot, depth, Outline::Side::Before, text);
  return fix;
}

Fix CallRepairs::releaseField(const Remedy &remedy, const Spot &spot) {
  const auto *destructor = dyn_cast<CXXDestructorDecl>(spot.function);
  const auto *body = dyn_cast<CompoundStmt>(spot.path.front());
  const std::string releaser = releaserOf(remedy);
  if (destructor == nullptr || body == nullptr || releaser.empty())
    return {};
  const bool isMadeByConstructor =
      isa_and_nonnull<CXXConstructorDecl>(outline.find(remedy.other).function);
  for (const FieldDecl *field : destructor->getParent()->fields())
    if (field->getName() == remedy.subject &&
        (isMadeByConstructor || isNull(field->getInClassInitializer())))
      return {"release '" + remedy.subject + "' in the destructor", false,
              outline.append(*body, statement(spot, releaser, remedy.subject))};
  return {};
}

Fix CallRepairs::wait(const Remedy &remedy, const Spot &spot) {
  // The wait goes before the outermost statement that has the use and not the work, so out of
  // loops.
  const Spot work = outline.find(remedy.other);
  size_t depth = std::ranges::mismatch(spot.path, work.path).in1 - spot.path.begin();
  depth = std::min(std::max<size_t>(depth, 1), spot.statementDepth());
  if (depth == 0 || spot.function->hasAttr<CUDADeviceAttr>())
    return {};
  // Work that a call in this function queues is waited for as late as can be.
  if (work.function != spot.function) {
    const auto isLoop = [](const Stmt *node) {
      return isa<ForStmt, WhileStmt, CXXForRangeStmt>(node);
    };
    depth = std::min<size_t>(llvm::find_if(spot.path, isLoop) - spot.path.begin(),
                             spot.statementDepth());
  }
  const bool isForEvent = !remedy.subject.empty() && spot.variableNamed(remedy.subject) != nullptr;
  const std::string text = isForEvent ? statement(spot, "cudaEventSynchronize", remedy.subject)
                                      : statement(spot, "cudaDeviceSynchronize", "");
  return {isForEvent ? "wait for '" + remedy.subject + "'" : "wait for the device", false,
          outline.insert(spot, depth, Outline::Side::Before, text)};
}

} // namespace warplint
