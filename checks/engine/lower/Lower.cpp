#include "engine/ir/Exports.h"
#include "engine/ir/Fingerprints.h"
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

namespace {

GlobalDecl entityOf(const NamedDecl &declaration) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
    return {constructor, Ctor_Complete};
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&declaration))
    return {destructor, Dtor_Complete};
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  return function != nullptr && isKernel(*function)
             ? GlobalDecl(function, KernelReferenceKind::Kernel)
             : GlobalDecl(&declaration);
}

} // namespace

Lowering::Lowering(const ParsedFile &file, ArrayRef<ProjectFunction> projectFunctions,
                   ir::Image &image)
    : file(file), context(file.context), sources(context.getSourceManager()),
      index(file, projectFunctions), image(image), module(image.make<ir::Module>()),
      mangler(context.createMangleContext()) {}

ArrayRef<char> Lowering::symbolOf(const NamedDecl &declaration) {
  if (declaration.isInvalidDecl() || declaration.isTemplated() ||
      cast<ValueDecl>(declaration).getType()->containsErrors())
    return {};
  if (!mangler->shouldMangleDeclName(&declaration))
    return image.text(declaration.getName());
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  mangler->mangleName(entityOf(declaration), stream);
  return image.text(symbol);
}

ArrayRef<ir::Text> Lowering::textsOf(ArrayRef<StringRef> texts) {
  return image.map<ir::Text>(texts, [&](ir::Text &copy, StringRef one) { copy = image.text(one); });
}

void Lowering::describeOwner(ir::Owner &owner, const CXXRecordDecl &record) {
  owner.type = typeOf(context.getCanonicalTagType(&record));
  owner.declaresConstructor = record.hasUserDeclaredConstructor();
  SmallVector<const FunctionDecl *> constructors;
  SmallVector<const FunctionDecl *> methods;
  for (const CXXMethodDecl *method : record.methods()) {
    const bool isCallable = method->getAccess() == AS_public && method->isUserProvided();
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(method)) {
      if ((isCallable || (constructor->isDefaultConstructor() && constructor->isDefaulted())) &&
          !constructor->isCopyOrMoveConstructor())
        constructors.push_back(constructor);
    } else if (isCallable && !method->isStatic() && !isa<CXXDestructorDecl>(method) &&
               !method->isCopyAssignmentOperator() && !method->isMoveAssignmentOperator()) {
      methods.push_back(method);
    }
  }
  owner.constructors = functionsOf(constructors);
  owner.methods = functionsOf(methods);
  if (!owner.declaresConstructor)
    owner.defaults = image.map<ir::Initializer>(
        record.fields(), [&](ir::Initializer &part, const FieldDecl *field) {
          lowerPart(part, offsetOf(*field), field->getType(),
                    field->isBitField() ? nullptr : field->getInClassInitializer());
        });
}

void Lowering::describeSpan(ir::Span &span, const FunctionDecl &function) {
  const CharSourceRange whole = sources.getExpansionRange(function.getSourceRange());
  span.file = image.text(sources.getFilename(whole.getBegin()));
  span.function = image.text(function.getQualifiedNameAsString());
  span.begin = positionOf(whole.getBegin());
  span.end = positionOf(whole.getEnd());
}

void Lowering::lowerPending() {
  for (; !pending.empty(); pending.pop_front()) {
    current = nullptr;
    isInLibraryCode = hasErrors = false;
    referred.clear();
    pending.front()();
  }
}

const ir::Module &Lowering::run(StringRef path) {
  module.path = image.text(path);
  module.boolType = typeOf(context.BoolTy);
  module.pointerType = typeOf(context.VoidPtrTy);
  module.functions = functionsOf(index.functions.getArrayRef());
  module.kernels = image.refs<ir::Function>(llvm::map_range(
      index.writtenKernels, [&](const FunctionDecl *kernel) { return &declare(*kernel); }));
  module.variables = image.refs<ir::Variable>(llvm::map_range(
      index.sharedVariables, [&](const VarDecl *variable) { return &variableOf(*variable); }));
  module.destructibles = image.refs<ir::Variable>(llvm::map_range(
      index.destructibles, [&](const VarDecl *variable) { return &variableOf(*variable); }));
  index.owners.remove_if([](const CXXRecordDecl *owner) {
    const CXXDestructorDecl *destructor = owner->getDestructor();
    return owner->isAbstract() || owner->isInvalidDecl() ||
           (destructor != nullptr && destructor->isUserProvided() && isDeviceOnly(*destructor));
  });
  module.owners =
      image.map<ir::Owner>(index.owners, [&](ir::Owner &owner, const CXXRecordDecl *record) {
        describeOwner(owner, *record);
      });
  module.spans = image.map<ir::Span>(
      writtenFunctions(file.declarations),
      [&](ir::Span &span, const FunctionDecl *function) { describeSpan(span, *function); });
  module.misuses =
      image.map<ir::Misuse>(file.misuses, [&](ir::Misuse &misuse, const ParsedFile::Misuse &seen) {
        misuse.kind = seen.kind;
        misuse.site = siteOf(seen.place);
        misuse.declaration = siteOf(seen.declaration);
      });
  lowerPending();
  SmallVector<const FunctionDecl *> closers;
  for (const auto &[function, record] : index.closers)
    if (usedRecords.contains(record))
      closers.push_back(function);
  module.closers = functionsOf(closers);
  lowerPending();
  module.wantedFunctions = image.refs<ir::Function>(wantedFunctions);
  module.wantedVariables = image.refs<ir::Variable>(wantedVariables);
  addExports(module, image);
  addFingerprints(module, image);
  return module;
}

const ir::Module &lower(const ParsedFile &file, StringRef path,
                        ArrayRef<ProjectFunction> projectFunctions, ir::Image &image) {
  return Lowering(file, projectFunctions, image).run(path);
}

} // namespace warplint
