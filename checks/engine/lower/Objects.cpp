// Expressions that make and end objects.
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

namespace {

constexpr size_t longestList = 256;

bool isAllZero(const Expr &value) {
  const auto *list = dyn_cast<InitListExpr>(&value);
  if (list == nullptr)
    return isa<ImplicitValueInitExpr>(value);
  return (!list->hasArrayFiller() || isAllZero(*list->getArrayFiller())) &&
         llvm::all_of(list->inits(),
                      [](const Expr *one) { return one != nullptr && isAllZero(*one); });
}

/// The temporary that a copy is made of, if it is built in the copy's place.
const Expr *elidedSource(const ASTContext &context, const CXXConstructExpr &construction) {
  const auto *temporary =
      construction.isElidable()
          ? dyn_cast<MaterializeTemporaryExpr>(
                construction.getArg(0)->IgnoreParenNoopCasts(context)->IgnoreImpCasts())
          : nullptr;
  return temporary != nullptr &&
                 ASTContext::hasSameUnqualifiedType(temporary->getType(), construction.getType())
             ? temporary->getSubExpr()
             : nullptr;
}

} // namespace

void Lowering::lowerPart(ir::Initializer &part, int64_t offset, QualType type, const Expr *value) {
  part.offset = offset;
  part.type = typeOf(type);
  part.value = lowerIfAny(value);
  part.isDefault = isa_and_nonnull<CXXDefaultInitExpr>(value);
}

void Lowering::lowerPart(ir::Initializer &part, const CXXRecordDecl &record,
                         const CXXCtorInitializer &initializer) {
  part.isMember = initializer.isAnyMemberInitializer();
  part.isVirtualBase = initializer.isBaseInitializer() && initializer.isBaseVirtual();
  const FieldDecl *member = initializer.getMember();
  if (initializer.getInit() == nullptr || (member != nullptr && member->isBitField()))
    return;
  int64_t offset = 0;
  QualType type = initializer.getInit()->getType();
  if (const IndirectFieldDecl *path = initializer.getIndirectMember()) {
    for (const NamedDecl *link : path->chain())
      if (const auto *field = dyn_cast<FieldDecl>(link))
        offset += offsetOf(*field);
    type = path->getType();
  } else if (member != nullptr) {
    offset = offsetOf(*member);
    type = member->getType();
  } else if (initializer.isBaseInitializer()) {
    type = QualType(initializer.getBaseClass(), 0);
    for (const CXXBaseSpecifier &base : part.isVirtualBase ? record.vbases() : record.bases())
      if (ASTContext::hasSameUnqualifiedType(base.getType(), type))
        offset = offsetOfBase(record, base);
  }
  lowerPart(part, offset, type, initializer.getInit());
}

ir::Expression &Lowering::lowerTemporary(const Expr &value, bool isExtended) {
  auto &node = make<ir::Temporary>(value);
  node.value = &lower(value);
  node.isExtended = isExtended;
  return node;
}

ir::Expression &Lowering::lowerConstruction(const CXXConstructExpr &construction) {
  if (const Expr *source = elidedSource(context, construction))
    return lowerThrough(*source);
  const CXXConstructorDecl &constructor = *construction.getConstructor();
  auto &node = make<ir::Construct>(construction);
  // An empty base shares its one byte with something else.
  node.startsAsZero =
      construction.requiresZeroInitialization() && !constructor.getParent()->isEmpty();
  if (constructor.isTrivial()) {
    if (construction.getNumArgs() == 1)
      lowerPlace(node.source, *construction.getArg(0));
    return node;
  }
  describeOverriders(*constructor.getParent());
  node.constructor = functionOf(constructor);
  node.arguments =
      lowerArguments({construction.getArgs(), construction.getNumArgs()}, constructor.getType());
  node.site = siteOf(construction);
  node.isWhole = construction.getConstructionKind() == CXXConstructionKind::Complete;
  return node;
}

/// The base's constructor gets the very parameters of the one that inherits it.
ir::Expression &Lowering::lowerInheritedConstruction(const CXXInheritedCtorInitExpr &construction) {
  const CXXConstructorDecl &constructor = *construction.getConstructor();
  SmallVector<const Expr *, 4> parameters;
  for (ParmVarDecl *parameter : current->parameters())
    parameters.push_back(
        DeclRefExpr::Create(context, {}, {}, parameter, false, construction.getLocation(),
                            parameter->getType().getNonReferenceType(), VK_LValue));
  auto &node = make<ir::Construct>(construction);
  describeOverriders(*constructor.getParent());
  node.constructor = functionOf(constructor);
  node.arguments = lowerArguments(parameters, constructor.getType());
  node.site = siteOf(construction);
  return node;
}

ir::Expression &Lowering::lowerList(const Expr &list, ArrayRef<Expr *> values, const Expr *filler) {
  const ArrayType *array = context.getAsArrayType(list.getType());
  const RecordDecl *record = list.getType()->getAsRecordDecl();
  if (array == nullptr && record == nullptr)
    return unknown(list);
  auto &node = make<ir::Aggregate>(list);
  // Each has a null type if nothing is stored there.
  SmallVector<std::pair<int64_t, QualType>> places;
  if (array != nullptr) {
    const bool isText = values.size() == 1 && isa<StringLiteral>(values.front()->IgnoreParens());
    if (values.size() > longestList)
      node.rest = ir::Aggregate::TooLong;
    else if (isText || (filler != nullptr && !isAllZero(*filler)))
      node.rest = ir::Aggregate::NotFollowed;
    else if (filler != nullptr || values.empty())
      node.rest = ir::Aggregate::Zeros;
    node.site = siteOf(list);
    const int64_t stride = typeOf(array->getElementType())->size;
    while (!isText && values.size() <= longestList && places.size() < values.size())
      places.emplace_back(std::ssize(places) * stride, array->getElementType());
  } else if (record->isUnion()) {
    if (!values.empty() && values.front() != nullptr)
      places.emplace_back(0, values.front()->getType());
  } else {
    if (const CXXRecordDecl *derived = definedClass(list.getType()))
      for (const CXXBaseSpecifier &base : derived->bases())
        places.emplace_back(offsetOfBase(*derived, base), base.getType());
    for (const FieldDecl *field : record->getDefinition()->fields())
      if (!field->isUnnamedBitField())
        places.emplace_back(offsetOf(*field), field->isBitField() ? QualType() : field->getType());
  }
  node.parts = image.map<ir::Initializer>(
      llvm::zip(places, values), [&](ir::Initializer &part, const auto &pair) {
        const auto &[offset, type] = std::get<0>(pair);
        lowerPart(part, offset, type, type.isNull() ? nullptr : std::get<1>(pair));
      });
  return node;
}

ir::Expression &Lowering::lowerObjectValue(const Expr &expression) {
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression)) {
    auto &node = make<ir::Zero>(expression);
    const CXXRecordDecl *record = definedClass(expression.getType());
    node.isEmptyClass = record != nullptr && record->isEmpty();
    return node;
  }
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&expression))
    return lowerConstruction(*construction);
  if (const auto *construction = dyn_cast<CXXInheritedCtorInitExpr>(&expression))
    return lowerInheritedConstruction(*construction);
  if (const auto *list = dyn_cast<InitListExpr>(&expression))
    return lowerList(*list, list->inits(), list->getArrayFiller());
  if (const auto *list = dyn_cast<CXXParenListInitExpr>(&expression))
    return lowerList(*list, list->getInitExprs(), list->getArrayFiller());
  if (const auto *lambda = dyn_cast<LambdaExpr>(&expression)) {
    auto &node = make<ir::Aggregate>(expression);
    node.parts = image.map<ir::Initializer>(
        llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()),
        [&](ir::Initializer &part, const auto &pair) {
          const auto &[field, value] = pair;
          lowerPart(part, offsetOf(*field), field->getType(), value);
        });
    return node;
  }
  if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(&expression)) {
    auto &node = make<ir::InitializerList>(expression);
    node.array = &lower(*list->getSubExpr());
    node.length = typeOf(list->getSubExpr()->getType())->length;
    return node;
  }
  if (const auto *elementwise = dyn_cast<ArrayInitLoopExpr>(&expression)) {
    auto &node = make<ir::Copy>(expression);
    node.copied = node.type.get();
    node.source.address = &lower(*elementwise->getCommonExpr()->getSourceExpr());
    return node;
  }
  return unknown(expression);
}

ir::Expression &Lowering::lowerNew(const CXXNewExpr &allocation) {
  auto &node = make<ir::New>(allocation);
  const QualType type = allocation.getAllocatedType();
  node.allocated = typeOf(type);
  node.site = siteOf(allocation);
  node.isArray = allocation.isArray();
  node.length = lowerIfAny(allocation.getArraySize().value_or(nullptr));
  const FunctionDecl *allocator = allocation.getOperatorNew();
  if (allocator != nullptr && allocator->isReservedGlobalPlacementOperator())
    node.placement = &lower(*allocation.getPlacementArg(0));
  node.hasOwnAllocator =
      allocator != nullptr && !index.isLibrary(*allocator) && !allocator->isImplicit();
  const Expr *value = allocation.getInitializer();
  // For an array of a constant length, that is the list's type too.
  if (value != nullptr && (!node.isArray || isa<InitListExpr>(value)))
    lowerPart(node.initializer, 0, node.isArray ? value->getType() : type, value);
  else if (const auto *construction = dyn_cast_or_null<CXXConstructExpr>(value);
           construction != nullptr && !index.isLibrary(*construction->getConstructor()))
    node.constructor = functionOf(*construction->getConstructor());
  return node;
}

ir::Expression &Lowering::lowerDelete(const CXXDeleteExpr &deletion) {
  auto &node = make<ir::Delete>(deletion);
  node.operand = &lower(*deletion.getArgument());
  node.site = siteOf(deletion);
  node.isArray = deletion.isArrayForm();
  if (const QualType pointer = deletion.getArgument()->getType();
      !pointer.isNull() && pointer->isPointerType())
    if (const QualType type = pointer->getPointeeType();
        !type->isRecordType() || definedClass(type) != nullptr)
      node.destroyed = typeOf(type);
  return node;
}

} // namespace warplint
