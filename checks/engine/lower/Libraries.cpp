#include "engine/lower/Libraries.h"

#include "engine/lower/Lower.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/Path.h>

namespace warplint {

using namespace clang;

namespace {

/// As the tables spell it: with no inline namespaces, and libcu++'s `cuda::std` as `std`.
std::string scopeOf(const Decl &declaration) {
  SmallVector<StringRef, 4> names;
  for (const DeclContext *scope = declaration.getDeclContext(); scope != nullptr;
       scope = scope->getParent()) {
    const auto *space = dyn_cast<NamespaceDecl>(scope);
    const auto *record = dyn_cast<RecordDecl>(scope);
    // Cooperative groups take in their version's namespace by a using-directive.
    if (space != nullptr && !space->isInline() && space->getName() != "__v1")
      names.insert(names.begin(), space->getName());
    else if (record != nullptr)
      names.insert(names.begin(), record->getName());
  }
  // A project may wrap its copy of Thrust and CUB in a namespace.
  const bool isWrapped =
      names.size() > 1 && ((names[0] == "cuda" && names[1] == "std") ||
                           (names[0] != "thrust" && (names[1] == "cub" || names[1] == "thrust")));
  std::string spelled;
  for (const StringRef name : llvm::drop_begin(names, isWrapped ? 1 : 0))
    spelled.append(name).append("::");
  return spelled;
}

StringRef fileOf(const Decl &declaration) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  return sources.getFilename(sources.getExpansionLoc(declaration.getLocation()));
}

/// The toolkit's folder is the one that declares `dim3`.
bool isFromToolkit(const FunctionDecl &function) {
  ASTContext &context = function.getASTContext();
  const DeclContextLookupResult found =
      context.getTranslationUnitDecl()->lookup(&context.Idents.get("dim3"));
  const StringRef file = fileOf(function);
  return found.empty() || file.empty() || file.starts_with(builtInFolder) ||
         file.starts_with(llvm::sys::path::parent_path(fileOf(*found.front())));
}

Library libraryOf(const FunctionDecl &function, StringRef scope, bool hasModel) {
  if (!function.getDeclContext()->getEnclosingNamespaceContext()->isTranslationUnit())
    return libraryOfScope(scope);
  if (function.getIdentifier() != nullptr && hasCudaPrefix(function.getName()))
    return Library::Cuda;
  if (!hasModel && !function.isExternC() && !scope.starts_with("__") && !isFromToolkit(function))
    return Library::Other;
  return statusKindOf(function.getReturnType()) != StatusKind::None ? Library::Cuda : Library::C;
}

GroupKind groupKindOf(const RecordDecl *record) {
  return record != nullptr && libraryOfScope(scopeOf(*record)) == Library::Groups
             ? warplint::groupKindOf(record->getName())
             : GroupKind::None;
}

GroupShape groupShapeOf(const RecordDecl *record) {
  GroupShape shape{groupKindOf(record)};
  const auto *tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record);
  if (shape.kind != GroupKind::Tile || tile == nullptr)
    return shape;
  for (const TemplateArgument &argument : tile->getTemplateArgs().asArray().take_front(2)) {
    if (argument.getKind() == TemplateArgument::Integral)
      shape.size = static_cast<uint16_t>(argument.getAsIntegral().getLimitedValue());
    if (argument.getKind() != TemplateArgument::Type)
      continue;
    const GroupShape parent = groupShapeOf(argument.getAsType()->getAsRecordDecl());
    shape.parentKind = parent.kind;
    shape.parentSize = parent.size;
  }
  return shape;
}

const RecordDecl *recordOf(QualType type) { return type.getNonReferenceType()->getAsRecordDecl(); }

const CXXRecordDecl *classOf(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method != nullptr ? method->getParent() : nullptr;
}

std::string nameOf(const FunctionDecl &function) {
  return isa<CXXConstructorDecl>(function) ? ownerOf(function).str() : function.getNameAsString();
}

const Model *modelOf(const FunctionDecl &function, StringRef scope) {
  const bool isOfGroup = scope.starts_with("cooperative_groups::") &&
                         warplint::groupKindOf(ownerOf(function)) != GroupKind::None;
  return findModel(isOfGroup ? "cooperative_groups::" : scope, nameOf(function),
                   function.getNumParams());
}

/// The class that is left of a type without its references, pointers and arrays.
const CXXRecordDecl *innermostClassOf(QualType type) {
  const Type *inner = type.getNonReferenceType().getTypePtr();
  while (inner->isPointerType() || inner->isArrayType())
    inner = inner->getPointeeOrArrayElementType();
  return inner->getAsCXXRecordDecl();
}

bool isMeansToWait(const CXXRecordDecl *record) {
  return record != nullptr &&
         (warplint::isMeansToWait(scopeOf(*record).append(record->getName())) ||
          groupKindOf(record) != GroupKind::None);
}

/// A class that hides its stream still hands it out.
bool holdsMeansToWait(const CXXRecordDecl *outermost) {
  constexpr unsigned deepestMember = 4;
  llvm::SmallMapVector<const CXXRecordDecl *, unsigned, 8> depths;
  depths[outermost] = 0;
  for (size_t next = 0; next < depths.size(); ++next) {
    const auto [record, depth] = depths.begin()[static_cast<ptrdiff_t>(next)];
    if (isMeansToWait(record))
      return true;
    if (record == nullptr || depth > deepestMember)
      continue;
    const auto add = [&](QualType type) { depths.try_emplace(innermostClassOf(type), depth + 1); };
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record);
        instance != nullptr && record->isInStdNamespace()) {
      for (const TemplateArgument &argument : instance->getTemplateArgs().asArray())
        if (argument.getKind() == TemplateArgument::Type)
          add(argument.getAsType());
    } else if (const CXXRecordDecl *definition = record->getDefinition()) {
      for (const FieldDecl *field : definition->fields())
        add(field->getType());
      for (const CXXBaseSpecifier &base : definition->bases())
        add(base.getType());
      if (depth == 0 && llvm::any_of(definition->methods(), [](const CXXMethodDecl *method) {
            return isMeansToWait(innermostClassOf(method->getReturnType()));
          }))
        return true;
    }
  }
  return false;
}

} // namespace

Callee describeCallee(const FunctionDecl &function) {
  const std::string scope = scopeOf(function);
  Callee callee;
  callee.name = scope + nameOf(function);
  callee.model = modelOf(function, scope);
  callee.library = libraryOf(function, scope, callee.model != nullptr);
  if (const TemplateArgumentList *arguments = function.getTemplateSpecializationArgs();
      arguments != nullptr && arguments->size() > 0 &&
      arguments->get(0).getKind() == TemplateArgument::Integral)
    callee.number = static_cast<int32_t>(arguments->get(0).getAsIntegral().getLimitedValue());
  if (callee.library != Library::Groups)
    return callee;
  const bool isConstructor = isa<CXXConstructorDecl>(function);
  const bool makesItsObject = isConstructor || function.getOverloadedOperator() == OO_Equal;
  callee.made =
      groupShapeOf(makesItsObject ? classOf(function) : recordOf(function.getReturnType()));
  callee.isMethodOfGroup = !makesItsObject && groupKindOf(classOf(function)) != GroupKind::None;
  if (callee.isMethodOfGroup)
    callee.group = groupShapeOf(classOf(function));
  else if (function.getNumParams() > 0)
    callee.group = groupShapeOf(recordOf(function.getParamDecl(0)->getType()));
  return callee;
}

bool isGivenMeansToWait(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  const bool hasObject =
      method != nullptr && method->isInstance() && !isa<CXXConstructorDecl>(method);
  // What only hands out its stream does not wait for it.
  if (hasObject && function.getNumParams() == 0 &&
      isMeansToWait(innermostClassOf(function.getReturnType())))
    return false;
  // The standard library's containers and algorithms just move such things about.
  const bool looksInside = libraryOfScope(scopeOf(function)) != Library::Standard;
  if (hasObject &&
      (looksInside ? holdsMeansToWait(method->getParent()) : isMeansToWait(method->getParent())))
    return true;
  return looksInside && llvm::any_of(function.parameters(), [](const ParmVarDecl *parameter) {
           return holdsMeansToWait(innermostClassOf(parameter->getType()));
         });
}

bool needsLibraryBody(const FunctionDecl &function) {
  const std::string scope = scopeOf(function);
  if (const Model *model = modelOf(function, scope))
    return isWalked(model);
  return libraryOf(function, scope, false) == Library::Other && isWorthParsing(scope);
}

} // namespace warplint
