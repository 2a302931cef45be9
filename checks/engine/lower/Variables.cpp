// Variables, and the expressions that name them, their members and their elements.
#include "engine/lower/Lowering.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

template <typename Attribute> bool isWrittenWith(const VarDecl &variable) {
  const auto *attribute = variable.getAttr<Attribute>();
  return attribute != nullptr && !attribute->isImplicit();
}

Space spaceOf(const VarDecl &variable) {
  const bool isManaged =
      llvm::any_of(variable.specific_attrs<AnnotateAttr>(), [](const auto *note) {
        return note->getAnnotation() == StringRef(managedAnnotation);
      });
  if (isManaged)
    return Space::Managed;
  if (variable.hasAttr<CUDASharedAttr>())
    return Space::Shared;
  if (isWrittenWith<CUDAConstantAttr>(variable))
    return Space::Constant;
  return isWrittenWith<CUDADeviceAttr>(variable) ? Space::Device : Space::Host;
}

const VarDecl *definitionOf(const VarDecl &declared) {
  const VarDecl *definition = nullptr;
  if (declared.getAnyInitializer(definition) != nullptr)
    return definition;
  // In C, a variable with no initialiser has no one definition.
  for (const VarDecl *one : declared.redecls())
    if (one->isThisDeclarationADefinition() != VarDecl::DeclarationOnly)
      return one;
  return nullptr;
}

} // namespace

void Lowering::describeStatic(ir::Variable &variable, const VarDecl &declared) {
  const VarDecl *definition = definitionOf(declared);
  const VarDecl &source = definition != nullptr ? *definition : declared;
  variable.type = typeOf(source.getType());
  variable.site = siteOf(source.getLocation());
  variable.space = spaceOf(source);
  variable.isStatic = true;
  variable.isConstant = source.getType().isConstant(context) && variable.space != Space::Constant;
  variable.isBroken = isBroken(source);
  variable.isFileScope = source.isFileVarDecl();
  variable.isStaticLocal = source.isStaticLocal();
  variable.isInitializedOnFirstUse = context.getLangOpts().CPlusPlus && source.isStaticLocal() &&
                                     source.hasInit() && !source.hasConstantInitialization() &&
                                     variable.space != Space::Shared;
  variable.isDynamicShared = variable.space == Space::Shared && source.hasExternalStorage();
  variable.isDefined = definition != nullptr;
  // Programs declare `threadIdx` and its like again, for editors.
  variable.isLibrary = index.isLibrary(definition != nullptr ? source : *source.getCanonicalDecl());
  variable.isModified = file.isExcerpt || index.isEverModified(source);
  variable.isVisibleElsewhere = source.isExternallyVisible();
  variable.isRedeclared = source.getCanonicalDecl() != &source || source.isInline();
  if (variable.isVisibleElsewhere && !variable.isLibrary && !variable.isDynamicShared)
    variable.symbol = symbolOf(source);
  if (!variable.isDefined && !variable.symbol.empty())
    wantedVariables.push_back(&variable);
  if (source.hasInit() && (variable.isConstant || !variable.isLibrary || source.isStaticLocal()))
    pending.emplace_back(
        [this, &variable, &source] { variable.initializer = &lower(*source.getInit()); });
}

ir::Variable &Lowering::variableOf(const ValueDecl &declaration) {
  const auto [entry, isNew] = variables.try_emplace(declaration.getCanonicalDecl());
  if (!isNew)
    return *entry->second;
  ir::Variable &variable = *(entry->second = &image.make<ir::Variable>());
  variable.module = &module;
  variable.name = image.text(declaration.getNameAsString());
  const auto *declared = dyn_cast<VarDecl>(&declaration);
  if (declared != nullptr && declared->hasGlobalStorage()) {
    describeStatic(variable, *declared);
    return variable;
  }
  variable.type = typeOf(declaration.getType());
  if (declared != nullptr) {
    const QualType type = declared->getType().getNonReferenceType();
    variable.isNumber = type->isArithmeticType() && typeOf(type)->size < pointerType.bytes();
    variable.isConstant = type.isConstQualified();
    variable.isConstexpr = declared->isConstexpr();
    variable.isReturned = declared->isNRVOVariable();
  }
  return variable;
}

void Lowering::declareLocal(const VarDecl &declaration,
                            SmallVectorImpl<const ir::Variable *> &declared) {
  ir::Variable &variable = variableOf(declaration);
  declared.push_back(&variable);
  if (variable.isStatic)
    return;
  if (!variable.type->scalar)
    variable.site = siteOf(declaration.getLocation());
  if (const Expr *value = isBroken(declaration) ? nullptr : declaration.getInit()) {
    const llvm::SaveAndRestore assigned(assignedValue, value);
    if (variable.isConstexpr && !variable.type->isReference)
      variable.folded = declaration.getEvaluatedValue() != nullptr && !value->containsErrors()
                            ? constantOf(*value, *declaration.getEvaluatedValue())
                            : constantOf(*value);
    variable.initializer = variable.folded ? variable.folded.get() : &lower(*value);
  }
  if (const auto *pattern = dyn_cast<DecompositionDecl>(&declaration))
    for (const BindingDecl *binding : pattern->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declareLocal(*holder, declared);
}

ir::Expression &Lowering::lowerName(const Expr &use, const ValueDecl &declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
    auto &node = make<ir::FunctionAddress>(use);
    node.function = functionOf(*function);
    return node;
  }
  if (const auto *binding = dyn_cast<BindingDecl>(&declaration);
      binding != nullptr && binding->getBinding() != nullptr &&
      binding->getDeclContext() == current)
    return lowerThrough(*binding->getBinding());
  if (!isa<VarDecl, BindingDecl>(declaration))
    return unknown(use);
  auto &node = make<ir::VariableAddress>(use);
  node.variable = &variableOf(declaration);
  return node;
}

ir::Expression &Lowering::lowerMember(const MemberExpr &member) {
  const ValueDecl &declaration = *member.getMemberDecl();
  const auto *field = dyn_cast<FieldDecl>(&declaration);
  if (field == nullptr) {
    auto &node = make<ir::Sequence>(member);
    node.first.value = &lower(*member.getBase());
    const auto *enumerator = dyn_cast<EnumConstantDecl>(&declaration);
    if (enumerator != nullptr && !isBroken(*enumerator)) {
      auto &value = make<ir::Constant>(member);
      value.scalar = value.type->scalar.value_or(intType);
      value.integer = enumerator->getInitVal().getExtValue();
      node.second = &value;
    } else {
      node.second = &lowerName(member, declaration);
    }
    return node;
  }
  auto &node = make<ir::Member>(member);
  node.object = &lower(*member.getBase());
  node.offset = offsetOf(*field);
  node.isReference = field->getType()->isReferenceType();
  node.bitFieldBytes = static_cast<uint8_t>(field->isBitField() ? bytesOf(*field) : 0);
  if (const RecordDecl &record = *field->getParent();
      field->getType()->isObjectPointerType() && index.isPlain(record)) {
    ArrayRef<char> &name = fieldNames[field];
    if (name.empty())
      name = image.text(nameOf(record) + "::" + field->getNameAsString());
    node.field = name;
    usedRecords.insert(&record);
  }
  if (member.isGLValue() || !node.type->scalar)
    return node;
  // In C, a member of a call's result is a value already.
  auto &load = make<ir::Load>(member);
  load.place.address = &node;
  return load;
}

ir::Expression &Lowering::lowerSubscript(const ArraySubscriptExpr &element) {
  const Expr &base = *element.getBase();
  if (!base.getType()->isPointerType())
    return unknown(element, {&base, element.getIdx()});
  auto &node = make<ir::Subscript>(element);
  node.base = &lower(base);
  node.index = &lower(*element.getIdx());
  if (const Expr *array = base.IgnoreImpCasts(); isa<MemberExpr>(array))
    if (const ir::Type *type = typeOf(array->getType()); type->element)
      node.memberSize = type->size;
  return node;
}

} // namespace warplint
