#include "engine/lower/Index.h"

#include "engine/lower/Libraries.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace warplint {

using namespace clang;

namespace {

/// In nodes of the syntax tree, with those of its callees.
constexpr unsigned heavyFunction = 150;

bool usesDevice(const Callee &callee) {
  const auto *query = std::get_if<model::TensorQuery>(callee.model);
  return std::get_if<model::TorchRuntime>(callee.model) != nullptr ||
         std::get_if<model::Policy>(callee.model) != nullptr ||
         (query != nullptr && *query == model::TensorQuery::Data);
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

class Index::Indexer : public DynamicRecursiveASTVisitor {
public:
  explicit Indexer(Index &index) : index(index) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(Decl *declaration) override {
    if (declaration == nullptr || index.isLibrary(*declaration))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    add(*function);
    if (function->getNumParams() != 1 || isa<CXXMethodDecl>(function) || function->isTemplated() ||
        function->isInvalidDecl() || isKernel(*function) || isDeviceOnly(*function))
      return true;
    const QualType type = function->getParamDecl(0)->getType();
    const QualType target = type->getPointeeType();
    if (const RecordDecl *record = (target.isNull() ? type : target)->getAsRecordDecl();
        record != nullptr && index.isPlain(*record))
      index.closers.try_emplace(function->getCanonicalDecl(), record->getDefinition());
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) override {
    if (!variable->isFileVarDecl() || variable->isTemplated() || variable->isInvalidDecl() ||
        variable->isThisDeclarationADefinition() == VarDecl::DeclarationOnly)
      return true;
    if (!variable->isInline() && variable->isExternallyVisible())
      index.sharedVariables.insert(variable->getCanonicalDecl());
    if (variable->getType().isDestructedType() == QualType::DK_cxx_destructor)
      index.destructibles.insert(variable->getCanonicalDecl());
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    std::vector<FunctionDecl *> operators{lambda->getCallOperator()};
    if (FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      operators.assign(generic->spec_begin(), generic->spec_end());
    for (const FunctionDecl *function : operators) {
      add(*function);
      index.referenced.insert(function->getCanonicalDecl());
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
      index.modified.insert(variable->getCanonicalDecl());
    return true;
  }

  /// Clang lists a template's instances in another order when some come from a preamble.
  void finish() {
    using Place = std::tuple<size_t, unsigned, std::string>;
    std::vector<std::pair<Place, const FunctionDecl *>> placed;
    for (const FunctionDecl *function : index.functions) {
      const SourceManager &sources = index.sources;
      const SourceLocation use = sources.getExpansionLoc(function->getPointOfInstantiation());
      const bool isUsedHere = use.isValid() && sources.isWrittenInMainFile(use);
      placed.emplace_back(Place(ranks.lookup(&asWritten(*function)),
                                isUsedHere ? sources.getFileOffset(use) : UINT_MAX,
                                fullNameOf(*function)),
                          function);
    }
    llvm::stable_sort(placed, llvm::less_first());
    index.functions.clear();
    for (const FunctionDecl *function : llvm::make_second_range(placed)) {
      index.functions.insert(function);
      // A destructor in a header goes with the constructor.
      const auto *method = dyn_cast<CXXMethodDecl>(function);
      const CXXDestructorDecl *destructor = isa<CXXConstructorDecl, CXXDestructorDecl>(function)
                                                ? method->getParent()->getDestructor()
                                                : nullptr;
      if (destructor != nullptr && destructor->isUserProvided() && destructor->hasBody())
        index.owners.insert(method->getParent());
      // Its members own for it.
      if (const CXXRecordDecl *record = method != nullptr ? method->getParent() : nullptr;
          record != nullptr && !record->isLambda() && !record->isDependentContext() &&
          record->hasNonTrivialDestructor() &&
          (record->getDestructor() == nullptr || !record->getDestructor()->isUserProvided()))
        index.owners.insert(record);
    }
  }

private:
  /// Written in the linted file, or compiled there and nowhere else.
  bool belongsToFile(const FunctionDecl &function) const {
    const SourceManager &sources = index.sources;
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
      index.writtenKernels.insert(&asWritten(function));
    if (function.isDependentContext() || function.isInvalidDecl() ||
        !index.functions.insert(&function))
      return;
    forEachPartOf(function, [&](const Stmt &part) {
      if (const FunctionDecl *callee = functionNamedBy(part);
          callee != nullptr && callee != &function)
        index.referenced.insert(callee->getCanonicalDecl());
    });
  }

  Index &index;
  llvm::DenseSet<const DeclRefExpr *> merelyRead;
  /// Of the functions as they are written, in the order of the source.
  llvm::DenseMap<const FunctionDecl *, size_t> ranks;
};

Index::Index(const ParsedFile &file, ArrayRef<ProjectFunction> projectFunctions)
    : sources(file.context.getSourceManager()), projectFunctions(projectFunctions) {
  for (SourceLocation error : file.errors) {
    for (; error.isMacroID(); error = sources.getImmediateExpansionRange(error).getBegin())
      expansionsWithErrors.insert(sources.getFileID(error));
    if (error.isValid())
      errors.push_back(error);
  }
  llvm::sort(errors);
  guessed.insert_range(file.guessed);
  Indexer indexer(*this);
  for (Decl *declaration : file.declarations)
    indexer.TraverseDecl(declaration);
  indexer.finish();
}

bool Index::isPlain(const RecordDecl &record) const {
  const RecordDecl *definition = record.getDefinition();
  if (definition == nullptr || definition->isInvalidDecl() || definition->isUnion() ||
      isLibrary(*definition))
    return false;
  const auto *type = dyn_cast<CXXRecordDecl>(definition);
  const CXXDestructorDecl *destructor = type != nullptr ? type->getDestructor() : nullptr;
  return destructor == nullptr || !destructor->isUserProvided();
}

bool Index::passesOnKeptPointer(const FunctionDecl &definition) {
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

const ProjectFunction *Index::describedAs(const FunctionDecl &function) const {
  if (function.getIdentifier() == nullptr)
    return nullptr;
  const auto *found = llvm::find_if(projectFunctions, [&](const ProjectFunction &described) {
    return StringRef(described.name).ends_with(function.getName()) &&
           described.isNamed(asWritten(function).getQualifiedNameAsString());
  });
  return found != projectFunctions.end() ? found : nullptr;
}

bool Index::isReferenced(const FunctionDecl &function) const {
  return referenced.contains(function.getCanonicalDecl());
}

bool Index::isEverModified(const VarDecl &variable) const {
  return modified.contains(variable.getCanonicalDecl());
}

bool Index::touchesCuda(const FunctionDecl &function) {
  if (describedAs(function) != nullptr)
    return true;
  if (isLibrary(function) && usesDevice(calleeOf(function)))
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

unsigned Index::weightOf(const FunctionDecl &definition) {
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

bool Index::isSmall(const FunctionDecl &definition) { return weightOf(definition) < heavyFunction; }

bool Index::hasErrorIn(SourceRange range) const {
  if (errors.empty() || range.isInvalid())
    return false;
  // Within one file, locations are ordered as their offsets are.
  const auto first = llvm::lower_bound(errors, sources.getExpansionLoc(range.getBegin()));
  return first != errors.end() && *first <= sources.getExpansionRange(range.getEnd()).getEnd();
}

bool Index::isInSoundMacro(SourceRange range) const {
  const FileID expansion = sources.getFileID(range.getBegin());
  return sources.isMacroBodyExpansion(range.getBegin()) &&
         expansion == sources.getFileID(range.getEnd()) &&
         !expansionsWithErrors.contains(expansion);
}

bool Index::isLibrary(const Decl &declaration) const {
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

const Callee &Index::calleeOf(const FunctionDecl &function) {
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

bool Index::mayOrder(const FunctionDecl &function) {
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

bool Index::isSmallInLibrary(const FunctionDecl &definition) {
  if (!isLibrary(definition))
    return false;
  const Callee &callee = calleeOf(definition);
  return callee.library == Library::Other && callee.model == nullptr && isSmall(definition);
}

} // namespace warplint
