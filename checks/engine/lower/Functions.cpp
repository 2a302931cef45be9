// Declarations of functions, and which of their bodies are lowered.
#include "engine/lower/Lowering.h"

#include <clang/Lex/Lexer.h>

namespace warplint {

using namespace clang;

namespace {

const FunctionDecl &definitionOf(const FunctionDecl &function) {
  const FunctionDecl *definition = nullptr;
  return function.hasBody(definition) ? *definition : *function.getMostRecentDecl();
}

bool differsOnHost(const FunctionDecl &definition) {
  const ASTContext &context = definition.getASTContext();
  const SourceManager &sources = context.getSourceManager();
  return definition.hasAttr<CUDADeviceAttr>() &&
         Lexer::getSourceText(sources.getExpansionRange(definition.getSourceRange()), sources,
                              context.getLangOpts())
             .contains("__CUDA_ARCH__");
}

bool isDeleter(const FunctionDecl &function) {
  return function.getOverloadedOperator() == OO_Delete ||
         (function.getOverloadedOperator() == OO_Call && function.getNumParams() == 1 &&
          function.getParamDecl(0)->getType()->isPointerType() &&
          function.getReturnType()->isVoidType());
}

ParameterKind kindOf(QualType type) {
  const QualType value = type.getNonReferenceType();
  const QualType target = type->getPointeeType();
  if (!target.isNull() && target->isPointerType() && !target.isConstQualified())
    return ParameterKind::PointerPlace;
  if (statusKindOf(value) != StatusKind::None)
    return ParameterKind::Status;
  if (!value->isPointerType())
    return value->isIntegerType() ? ParameterKind::Number : ParameterKind::Other;
  const RecordDecl *handle = value->getPointeeType()->getAsRecordDecl();
  const StringRef name = handle != nullptr ? handle->getName() : "";
  if (name == "CUstream_st" || name == "CUevent_st")
    return name == "CUstream_st" ? ParameterKind::Stream : ParameterKind::Event;
  return ParameterKind::Pointer;
}

const ReturnStmt *usualReturnOf(const FunctionDecl &function) {
  for (const Stmt *statement : function.getBody()->children()) {
    while (const auto *label = dyn_cast_or_null<LabelStmt>(statement))
      statement = label->getSubStmt();
    if (const auto *found = dyn_cast_or_null<ReturnStmt>(statement))
      return found;
  }
  return nullptr;
}

uint32_t rowOf(const Model *model) {
  const auto &rows = libraryRows();
  const auto row = llvm::find_if(rows, [&](const LibraryRow &one) { return &one.model == model; });
  return row != rows.end() ? static_cast<uint32_t>(row - rows.begin()) + 1 : 0;
}

} // namespace

void Lowering::describe(ir::Parameter &parameter, const ParmVarDecl &declaration) {
  const QualType type = declaration.getType();
  parameter.variable = &variableOf(declaration);
  parameter.type = typeOf(type.getNonReferenceType());
  parameter.kind = kindOf(type);
  if (index.isLibrary(*cast<Decl>(declaration.getDeclContext())))
    return describeCallable(parameter.callable, type.getNonReferenceType());
  if (const auto *owner = dyn_cast<FunctionDecl>(declaration.getDeclContext());
      owner != nullptr && isKernel(*owner) && type->isPointerType())
    parameter.pointee = typeOf(type->getPointeeType());
  const QualType target = type->getPointeeType().isNull() ? type : type->getPointeeType();
  if (const RecordDecl *record = target->getAsRecordDecl()) {
    parameter.record = image.text(nameOf(*record));
    parameter.recordSize = record->isInvalidDecl() ? -1 : typeOf(target)->size;
  }
}

void Lowering::describeMethod(ir::Function &function, const CXXMethodDecl &method) {
  const CXXRecordDecl &record = *method.getParent();
  function.owner = typeOf(context.getCanonicalTagType(&record));
  function.ownerName = image.text(record.getName());
  if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record)) {
    const ArrayRef<TemplateArgument> arguments = instance->getTemplateArgs().asArray();
    const auto *first =
        std::ranges::find(arguments, TemplateArgument::Type, &TemplateArgument::getKind);
    // An accessor's element type comes last before its rank.
    const auto *count =
        std::ranges::find(arguments, TemplateArgument::Integral, &TemplateArgument::getKind);
    if (count != arguments.end() && count > first && count[-1].getKind() == TemplateArgument::Type)
      first = count - 1;
    if (first != arguments.end())
      function.element = typeOf(first->getAsType());
  }
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&method);
  function.hasObject = method.isInstance();
  function.isConst = method.isConst();
  function.isVirtual = method.isVirtual();
  function.isConstructor = constructor != nullptr;
  function.isMove =
      constructor != nullptr ? constructor->isMoveConstructor() : method.isMoveAssignmentOperator();
  function.isLambda = record.isLambda();
  if (!function.isLambda)
    return;
  function.captures = image.map<ir::Capture>(
      llvm::zip(record.captures(), record.fields()), [&](ir::Capture &capture, const auto &pair) {
        const auto &[written, field] = pair;
        if (written.capturesVariable())
          capture.variable = &variableOf(*written.getCapturedVar());
        capture.type = typeOf(field->getType());
        capture.offset = offsetOf(*field);
      });
}

void Lowering::describe(ir::Function &function, const FunctionDecl &declaration) {
  function.isLibrary = index.isLibrary(declaration);
  function.isDefined = declaration.hasBody();
  function.hasCode = declaration.getBody() != nullptr;
  function.isListed = index.functions.contains(&declaration);
  function.isReferenced = index.isReferenced(declaration);
  function.isInvalid = declaration.isInvalidDecl();
  function.isTemplated = declaration.isTemplated();
  function.isGuessed = index.guessed.contains(&declaration);
  function.isKernel = isKernel(declaration);
  function.isDeviceOnly = isDeviceOnly(declaration);
  function.isMain = declaration.isMain();
  function.isNoReturn = declaration.isNoReturn();
  function.isNoInline = declaration.hasAttr<NoInlineAttr>();
  function.mayThrow = mayThrow(declaration);
  function.isConstexpr = declaration.isConstexpr();
  function.isImplicit = declaration.isImplicit();
  function.isTrivial = declaration.isTrivial();
  function.isUserProvided = declaration.isUserProvided();
  function.tearsDown = isa<CXXDestructorDecl>(declaration) || isDeleter(declaration);
  function.isOperator = declaration.isOverloadedOperator();
  function.hasErrors = index.hasErrorIn(declaration.getSourceRange());
  function.hasErrorsInBody =
      !function.hasCode || index.hasErrorIn(declaration.getBody()->getSourceRange());

  function.module = &module;
  function.name = image.text(declaration.getNameAsString());
  function.site =
      siteOf((function.isDefined ? &declaration : declaration.getCanonicalDecl())->getLocation());
  if (const ProjectFunction *described = index.describedAs(declaration))
    function.describedAs = image.text(described->name);
  if (const RecordDecl *record = index.closers.lookup(declaration.getCanonicalDecl()))
    function.closes = image.text(nameOf(*record));
  function.result = typeOf(declaration.getReturnType());
  function.resultValue = typeOf(declaration.getReturnType().getNonReferenceType());
  function.status = statusKindOf(declaration.getReturnType());
  function.parameters = image.map<ir::Parameter>(
      declaration.parameters(),
      [&](ir::Parameter &parameter, const ParmVarDecl *one) { describe(parameter, *one); });
  if (const auto *bounds = declaration.getAttr<CUDALaunchBoundsAttr>())
    function.maxThreads = constantOf(*bounds->getMaxThreads());
  if (const auto *cluster = declaration.getAttr<CUDAClusterDimsAttr>())
    for (const auto &[extent, written] :
         llvm::zip(function.cluster, std::array{cluster->getX(), cluster->getY(), cluster->getZ()}))
      if (written != nullptr)
        extent = constantOf(*written);
  if (const auto *method = dyn_cast<CXXMethodDecl>(&declaration))
    describeMethod(function, *method);
  if (const TemplateArgumentList *arguments = declaration.getTemplateSpecializationArgs();
      function.isLibrary && !function.element && arguments != nullptr && arguments->size() > 0 &&
      arguments->get(0).getKind() == TemplateArgument::Type)
    function.element = typeOf(arguments->get(0).getAsType());

  function.isVisibleElsewhere = !function.isLibrary && !function.isGuessed && !function.isLambda &&
                                declaration.isExternallyVisible();
  const bool isLinked = function.isVisibleElsewhere && (function.isListed || !function.isDefined);
  if (isLinked || function.isVirtual || (function.isKernel && !function.isGuessed))
    function.symbol = symbolOf(declaration);
  if (function.isListed || function.isKernel || isLinked)
    function.fullName = image.text(fullNameOf(declaration));
  function.written = function.isLibrary ? &function : &declare(asWritten(declaration));
}

ir::Function &Lowering::declare(const FunctionDecl &function) {
  const auto [entry, isNew] = functions.try_emplace(function.getCanonicalDecl());
  if (!isNew)
    return *entry->second;
  ir::Function &made = *(entry->second = &image.make<ir::Function>());
  describe(made, definitionOf(function));
  return made;
}

const ir::Function *Lowering::functionOf(const FunctionDecl &named) {
  const FunctionDecl &declaration = definitionOf(named);
  ir::Function &function = declare(declaration);
  const Callee &callee = index.calleeOf(declaration);
  if (used.insert(&function).second) {
    function.traits = callee;
    function.libraryName = image.text(callee.name);
    function.modelRow = rowOf(callee.model);
    function.usesCuda = index.touchesCuda(declaration);
    if (function.isLibrary)
      describeCallbacks(function, declaration);
    if (function.hasCode) {
      function.isSmall = index.isSmall(declaration);
      function.isSmallInLibrary = index.isSmallInLibrary(declaration);
      pending.emplace_back([this, &function, &declaration] { summarize(function, declaration); });
    } else if (!function.isLibrary) {
      // A library's body is not parsed, so a template that only it calls is not instantiated.
      functionOf(asWritten(declaration));
    }
    if (!function.isDefined && function.isVisibleElsewhere && !function.symbol.empty())
      wantedFunctions.push_back(&function);
  }
  const bool mayBeEntered = !function.isLibrary || function.isSmallInLibrary ||
                            isWalked(callee.model) || (isInLibraryCode && function.isConstexpr);
  if (mayBeEntered && function.hasCode && !function.isInvalid && !function.isTemplated &&
      enterable.insert(&function).second)
    pending.emplace_back([this, &function, &declaration] { lowerBody(function, declaration); });
  return &function;
}

ArrayRef<ir::Ref<ir::Function>> Lowering::functionsOf(ArrayRef<const FunctionDecl *> functions) {
  return image.map<ir::Ref<ir::Function>>(
      functions,
      [&](ir::Ref<ir::Function> &item, const FunctionDecl *one) { item = functionOf(*one); });
}

void Lowering::lowerBody(ir::Function &function, const FunctionDecl &definition) {
  const bool isLibrary = function.isLibrary && !function.isSmallInLibrary;
  current = &definition;
  isInLibraryCode = isLibrary || function.isImplicit || function.isOperator;
  hasErrors = !isLibrary && function.hasErrors;
  function.differsOnHost = differsOnHost(definition);
  function.passesOnKeptPointer = function.isListed && Index::passesOnKeptPointer(definition);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition)) {
    const CXXRecordDecl &record = *constructor->getParent();
    describeOverriders(record);
    function.initializers = image.map<ir::Initializer>(
        constructor->inits(), [&](ir::Initializer &part, const CXXCtorInitializer *one) {
          lowerPart(part, record, *one);
        });
  }
  function.body = lowerStatement(definition.getBody());
  function.end = siteOf(definition.getBody()->getEndLoc());
  if (const ReturnStmt *usual = usualReturnOf(definition)) {
    function.usualReturn = &nodeFor<ir::Return>(*usual);
    if (usual->getRetValue() != nullptr)
      function.usualResult = constantOf(*usual->getRetValue());
  }
}

} // namespace warplint
