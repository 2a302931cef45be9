#include "engine/evaluate/walk/Program.h"

#include "engine/evaluate/walk/Libraries.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace warplint {

using namespace clang;

namespace {

/// In nodes of the syntax tree, with those of its callees.
constexpr unsigned heavyFunction = 150;

const FunctionDecl *destructorOf(QualType type) {
  const CXXRecordDecl *record =
      type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() ? record->getDestructor() : nullptr;
}

const FunctionDecl *functionNamedBy(const Stmt &part) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&part))
    return dyn_cast<FunctionDecl>(name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(&part))
    return dyn_cast<FunctionDecl>(member->getMemberDecl());
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&part))
    return construction->getConstructor();
  if (const auto *lambda = dyn_cast<LambdaExpr>(&part))
    return lambda->getCallOperator();
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&part);
      deletion != nullptr && !deletion->isTypeDependent())
    return destructorOf(deletion->getDestroyedType());
  return nullptr;
}

void forEachPartOf(const FunctionDecl &function, llvm::function_ref<void(const Stmt &)> visit) {
  forEachPart(function.getBody(), visit);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      forEachPart(initializer->getInit(), visit);
}

bool isKeptPointer(const Expr *value) {
  if (value == nullptr || !value->IgnoreParenCasts()->getType()->isPointerType())
    return false;
  const auto *field = dyn_cast<MemberExpr>(value->IgnoreParenCasts());
  const auto *name =
      dyn_cast<DeclRefExpr>((field != nullptr ? field->getBase() : value)->IgnoreParenCasts());
  const auto *variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable != nullptr && ((variable->isFileVarDecl() && !variable->isExternallyVisible()) ||
                                 (field != nullptr && isa<ParmVarDecl>(variable)));
}

} // namespace

class Program::Indexer : public DynamicRecursiveASTVisitor {
public:
  explicit Indexer(Program &program) : program(program) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl *declaration) override {
    if (declaration == nullptr || program.isLibrary(*declaration))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    add(*function);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    std::vector<FunctionDecl *> operators{lambda->getCallOperator()};
    if (FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      operators.assign(generic->spec_begin(), generic->spec_end());
    for (const FunctionDecl *function : operators) {
      add(*function);
      program.referenced.insert(function->getCanonicalDecl());
    }
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *conversion) override {
    const bool reads =
        conversion->getCastKind() == CK_LValueToRValue ||
        (conversion->getCastKind() == CK_NoOp && conversion->getType().isConstQualified());
    if (reads)
      merelyRead.insert(baseVariable(conversion->getSubExpr()));
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *name) override {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    if (variable != nullptr && variable->hasGlobalStorage() && !merelyRead.contains(name))
      program.modified.insert(variable->getCanonicalDecl());
    return true;
  }

  /// Clang lists a template's instances in another order when some come from a preamble.
  void finish() {
    using Place = std::tuple<size_t, unsigned, std::string>;
    std::vector<std::pair<Place, const FunctionDecl *>> placed;
    for (const FunctionDecl *function : program.functions) {
      const SourceManager &sources = program.sources;
      const SourceLocation use = sources.getExpansionLoc(function->getPointOfInstantiation());
      const bool isUsedHere = use.isValid() && sources.isWrittenInMainFile(use);
      placed.emplace_back(Place(ranks.lookup(&asWritten(*function)),
                                isUsedHere ? sources.getFileOffset(use) : UINT_MAX,
                                fullNameOf(*function)),
                          function);
    }
    llvm::stable_sort(placed, llvm::less_first());
    program.functions.clear();
    for (const FunctionDecl *function : llvm::make_second_range(placed)) {
      program.functions.insert(function);
      if (const auto *destructor = dyn_cast<CXXDestructorDecl>(function);
          destructor != nullptr && destructor->isUserProvided())
        program.owners.insert(destructor->getParent());
    }
  }

private:
  /// Written in the linted file, or compiled there and nowhere else.
  bool belongsToFile(const FunctionDecl &function) const {
    const SourceManager &sources = program.sources;
    if (sources.isWrittenInMainFile(sources.getExpansionLoc(function.getBody()->getBeginLoc())))
      return true;
    if (function.isTemplateInstantiation())
      return function.getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition;
    return !function.isDependentContext() && !function.isInlined() &&
           function.isExternallyVisible();
  }

  void add(const FunctionDecl &function) {
    if (!function.doesThisDeclarationHaveABody() || function.isImplicit() ||
        function.getBody() == nullptr)
      return;
    ranks.try_emplace(&asWritten(function), ranks.size());
    if (!belongsToFile(function))
      return;
    if (isKernel(function))
      program.writtenKernels.insert(&asWritten(function));
    if (function.isDependentContext() || function.isInvalidDecl() ||
        !program.functions.insert(&function))
      return;
    forEachPartOf(function, [&](const Stmt &part) {
      if (const FunctionDecl *callee = functionNamedBy(part);
          callee != nullptr && callee != &function)
        program.referenced.insert(callee->getCanonicalDecl());
    });
  }

  Program &program;
  llvm::DenseSet<const DeclRefExpr *> merelyRead;
  /// Of the functions as they are written, in the order of the source.
  llvm::DenseMap<const FunctionDecl *, size_t> ranks;
};

Program::Program(const ParsedFile &file, ArrayRef<ProjectFunction> projectFunctions)
    : preprocessor(file.preprocessor), sources(file.context.getSourceManager()),
      projectFunctions(projectFunctions) {
  for (const SourceLocation error : file.errors)
    if (error.isValid())
      errors.push_back(sources.getExpansionLoc(error));
  llvm::sort(errors);
  guessed.insert_range(file.guessed);
  Indexer indexer(*this);
  for (Decl *declaration : file.declarations)
    indexer.TraverseDecl(declaration);
  indexer.finish();
}

bool Program::passesOnKeptPointer(const FunctionDecl &definition) {
  bool passes = false;
  forEachPartOf(definition, [&](const Stmt &part) {
    const auto *call = dyn_cast<CallExpr>(&part);
    const auto *exit = dyn_cast<ReturnStmt>(&part);
    const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
    const bool isOutOfSight =
        call != nullptr &&
        (callee == nullptr || (!callee->hasBody() && callee->getBuiltinID() == 0));
    passes = passes || (isOutOfSight && llvm::any_of(call->arguments(), isKeptPointer)) ||
             (exit != nullptr && isKeptPointer(exit->getRetValue()));
  });
  return passes;
}

const ProjectFunction *Program::describedAs(const FunctionDecl &function) const {
  if (function.getIdentifier() == nullptr)
    return nullptr;
  const auto *found = llvm::find_if(projectFunctions, [&](const ProjectFunction &described) {
    return StringRef(described.name).ends_with(function.getName()) &&
           described.isNamed(asWritten(function).getQualifiedNameAsString());
  });
  return found != projectFunctions.end() ? found : nullptr;
}

bool Program::isReferenced(const FunctionDecl &function) const {
  return referenced.contains(function.getCanonicalDecl());
}

bool Program::isEverModified(const VarDecl &variable) const {
  return modified.contains(variable.getCanonicalDecl());
}

bool Program::touchesCuda(const FunctionDecl &function) {
  if (describedAs(function) != nullptr)
    return true;
  if (isLibrary(function) && calleeOf(function).library != Library::Other)
    return llvm::is_contained({Library::Cuda, Library::Cub}, calleeOf(function).library);
  const FunctionDecl *definition = nullptr;
  if (isKernel(function) || !function.hasBody(definition))
    return isKernel(function);
  const auto [entry, isNew] = cudaUsers.try_emplace(definition, false);
  if (!isNew)
    return entry->second;
  bool touches = false;
  forEachPartOf(*definition, [&](const Stmt &part) {
    const FunctionDecl *callee = functionNamedBy(part);
    const FunctionDecl *destructor =
        isa<CXXConstructExpr>(part) ? destructorOf(cast<Expr>(part).getType()) : nullptr;
    touches = touches || isa<CUDAKernelCallExpr>(part) ||
              (callee != nullptr && touchesCuda(*callee)) ||
              (destructor != nullptr && touchesCuda(*destructor));
  });
  return cudaUsers[definition] = touches;
}

Program::Functions Program::reachedFrom(const FunctionDecl &definition) const {
  Functions reached;
  reached.insert(&definition);
  for (size_t index = 0; index < reached.size(); ++index) {
    if (isLibrary(*reached[index]))
      continue;
    forEachPartOf(*reached[index], [&](const Stmt &part) {
      const auto *call = dyn_cast<CallExpr>(&part);
      const auto *construction = dyn_cast<CXXConstructExpr>(&part);
      const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
      if (construction != nullptr)
        callee = construction->getConstructor();
      if (callee != nullptr)
        reached.insert(callee->getDefinition() != nullptr ? callee->getDefinition() : callee);
    });
  }
  return reached;
}

unsigned Program::weightOf(const FunctionDecl &definition) {
  const auto [entry, isNew] = weights.try_emplace(&definition, heavyFunction);
  if (!isNew)
    return entry->second;
  unsigned weight = 0;
  forEachPartOf(definition, [&](const Stmt &part) {
    weight +=
        isa<ForStmt, WhileStmt, CXXForRangeStmt, CUDAKernelCallExpr>(part) ? heavyFunction : 1;
    const FunctionDecl *callee = functionNamedBy(part);
    if (weight < heavyFunction && callee != nullptr && callee->hasBody(callee) &&
        (!isLibrary(*callee) || calleeOf(*callee).library == Library::Other))
      weight += weightOf(*callee);
  });
  return weights[&definition] = std::min(weight, heavyFunction);
}

bool Program::isSmall(const FunctionDecl &definition) {
  return weightOf(definition) < heavyFunction;
}

bool Program::hasErrorIn(SourceRange range) const {
  if (errors.empty() || range.isInvalid())
    return false;
  // Within one file, locations are ordered as their offsets are.
  const auto first = llvm::lower_bound(errors, sources.getExpansionLoc(range.getBegin()));
  return first != errors.end() && *first <= sources.getExpansionRange(range.getEnd()).getEnd();
}

bool Program::isLibrary(const Decl &declaration) const {
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration);
      function != nullptr && !function->hasBody()) {
    // The toolkit's headers may have been copied into the project.
    const bool isCudaApi = function->getIdentifier() != nullptr && function->isExternC() &&
                           findApiCall(function->getName()) != nullptr;
    if (isCudaApi || function->getBuiltinID() != 0)
      return true;
  }
  const SourceLocation location = sources.getExpansionLoc(declaration.getLocation());
  return location.isInvalid() || sources.isInSystemHeader(location);
}

const Callee &Program::calleeOf(const FunctionDecl &function) {
  const auto [entry, isNew] = callees.try_emplace(function.getCanonicalDecl());
  Callee &callee = entry->second;
  if (!isNew)
    return callee;
  if (isLibrary(function))
    callee = describeCallee(function);
  else
    callee.library = Library::Other;
  callee.isUnseen = callee.library == Library::Other && function.getBody() == nullptr;
  callee.mayOrder = mayOrder(function);
  return callee;
}

bool Program::mayOrder(const FunctionDecl &function) {
  const Callee &callee = calleeOf(function);
  if (callee.model != nullptr)
    return mayOrderAccesses(*callee.model);
  if (callee.library == Library::Cuda || callee.library == Library::Cub)
    return callee.library == Library::Cuda &&
           statusKindOf(function.getReturnType()) != StatusKind::None;
  const FunctionDecl *definition = nullptr;
  if (callee.library != Library::Other || function.getBody(definition) == nullptr) {
    // A function that takes nothing and gives nothing is there for some such effect.
    const bool isBare = function.getNumParams() == 0 && function.getReturnType()->isVoidType() &&
                        !function.isCXXInstanceMember() && !function.isNoReturn();
    return !function.isTrivial() && ((callee.isUnseen && isBare) || isGivenMeansToWait(function));
  }
  bool orders = definition->isInvalidDecl() || hasErrorIn(definition->getSourceRange());
  forEachPartOf(*definition, [&](const Stmt &part) {
    const FunctionDecl *named = functionNamedBy(part);
    const auto *call = dyn_cast<CallExpr>(&part);
    orders = orders || isa<AsmStmt, RecoveryExpr>(part) ||
             (call != nullptr && call->getDirectCallee() == nullptr) ||
             (named != nullptr &&
              (calleeOf(*named).mayOrder || calleeOf(*named).library == Library::Thrust));
  });
  return orders;
}

bool Program::isSmallInLibrary(const FunctionDecl &definition) {
  if (!isLibrary(definition))
    return false;
  const Callee &callee = calleeOf(definition);
  return callee.library == Library::Other && callee.model == nullptr && isSmall(definition);
}

ArrayRef<const VarDecl *> Program::assignedIn(const Stmt &statement) {
  const auto [entry, isNew] = assignments.try_emplace(&statement);
  std::vector<const VarDecl *> &variables = entry->second;
  if (!isNew)
    return variables;
  forEachPart(&statement, [&](const Stmt &part) {
    const Expr *target = assignedPlace(part);
    const DeclRefExpr *name = target != nullptr ? baseVariable(target) : nullptr;
    const auto *variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (variable != nullptr && !llvm::is_contained(variables, variable))
      variables.push_back(variable);
  });
  return variables;
}

} // namespace warplint
