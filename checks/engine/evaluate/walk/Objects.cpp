// The life of objects: temporaries, construction, destruction and the ends of scopes.
#include "engine/evaluate/walk/Walker.h"

#include "engine/symbolic/Pointers.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

constexpr size_t longestList = 256;
/// Longer arrays of objects with constructors or destructors are not followed one by one.
constexpr int64_t mostElements = 16;

std::string tooManyElements() {
  return "an array has more than " + std::to_string(mostElements) +
         " objects to construct or destroy";
}

bool isAllZero(const Expr &value) {
  const auto *list = dyn_cast<InitListExpr>(&value);
  if (list == nullptr)
    return isa<ImplicitValueInitExpr>(value);
  return (!list->hasArrayFiller() || isAllZero(*list->getArrayFiller())) &&
         llvm::all_of(list->inits(),
                      [](const Expr *one) { return one != nullptr && isAllZero(*one); });
}

/// A vector of plain values frees none of the pointers in it.
bool holdsPlainValues(const CXXRecordDecl &record) {
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (instance == nullptr || record.getName() != "vector")
    return false;
  const TemplateArgument &element = instance->getTemplateArgs()[0];
  return element.getKind() == TemplateArgument::Type &&
         element.getAsType().isDestructedType() == QualType::DK_none;
}

} // namespace

Term Walker::newTemporary(const Expr &expression) {
  const Term address = machine.newVariable({}, layout.of(expression.getType()), 0);
  cleanups.push_back({address, expression.getType(), machine.state.path, expression.getEndLoc()});
  return address;
}

Term Walker::materialize(const MaterializeTemporaryExpr &temporary) {
  const Expr &value = *temporary.getSubExpr();
  const Term address = machine.newVariable({}, layout.of(value.getType()), 0);
  initialize(address, value.getType(), value);
  const bool isExtended = temporary.getExtendingDecl() != nullptr;
  cleanups.push_back(
      {address, value.getType(), isExtended ? Term() : machine.state.path, value.getEndLoc()});
  return address;
}

Term Walker::construct(const CXXConstructExpr &construction, Term slot) {
  const CXXConstructorDecl &constructor = *construction.getConstructor();
  const TypeInfo &type = layout.of(construction.getType());
  // An empty base shares its one byte with something else.
  const bool isEmptyBase = constructor.getParent()->isEmpty();
  if (construction.isElidable())
    if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(
            construction.getArg(0)->IgnoreParenNoopCasts(context)->IgnoreImpCasts()))
      if (context.hasSameUnqualifiedType(temporary->getType(), construction.getType()))
        return evaluate(*temporary->getSubExpr(), slot);
  if (construction.requiresZeroInitialization() && !isEmptyBase)
    machine.fill(slot, terms.constant(type.size), terms.constant(0));
  if (constructor.isTrivial()) {
    if (construction.getNumArgs() == 1) {
      const Expr &source = *construction.getArg(0);
      machine.copy({slot}, placeOf(source, evaluate(source)), type);
    }
    return slot;
  }
  SmallVector<Argument, 4> arguments;
  for (const auto &[index, value] : llvm::enumerate(construction.arguments()))
    arguments.push_back(evaluateArgument(*value, index < constructor.getNumParams()
                                                     ? constructor.getParamDecl(index)->getType()
                                                     : QualType()));
  const QualType element = context.getBaseElementType(construction.getType());
  const int64_t stride = layout.of(element).size;
  const SiteId site = siteOf(construction);
  if (type.size > mostElements * stride) {
    if (!machine.isDevice() && !program.isLibrary(constructor))
      forgetGlobalsOf(sideEffects.of(constructor));
    machine.noteGap({Reason::Cap, tooManyElements(), site});
    machine.giveUp(slot, type.size, {Origin::Limit, site, "is in a long array of objects"});
    return slot;
  }
  const CXXConstructionKind kind = construction.getConstructionKind();
  for (int64_t offset = 0; offset < type.size; offset += stride) {
    const Term self = advance(slot, offset);
    if (kind == CXXConstructionKind::Complete)
      setDynamicType(self, *constructor.getParent(), true);
    call(constructor, objectArgument(self, element.getUnqualifiedType(), site), arguments, {},
         site);
    setDynamicType(self, *constructor.getParent(), false);
  }
  return slot;
}

void Walker::runConstructor(const CXXConstructorDecl &constructor) {
  const llvm::SaveAndRestore noList(listTarget, Term());
  const CXXRecordDecl &record = *constructor.getParent();
  const CXXRecordDecl *whole = dynamicTypes.lookup(active->self).whole.record;
  const bool isWhole = whole == nullptr || declaresSameEntity(whole, &record);
  bool hasBasesToCome = true;
  const auto finishBases = [&] {
    if (std::exchange(hasBasesToCome, false))
      setDynamicType(active->self, record, whole == nullptr);
  };
  for (const CXXCtorInitializer *initializer : constructor.inits()) {
    if (initializer->isAnyMemberInitializer())
      finishBases();
    if (initializer->getInit() == nullptr ||
        (initializer->isBaseInitializer() && initializer->isBaseVirtual() && !isWhole))
      continue;
    const size_t depth = cleanups.size();
    Term address = active->self;
    QualType type = initializer->getInit()->getType();
    if (const IndirectFieldDecl *path = initializer->getIndirectMember()) {
      for (const NamedDecl *link : path->chain())
        if (const auto *field = dyn_cast<FieldDecl>(link))
          address = advance(address, layout.offsetOf(*field));
      type = path->getType();
    } else if (const FieldDecl *field = initializer->getMember()) {
      if (field->isBitField())
        continue;
      address = advance(address, layout.offsetOf(*field));
      type = field->getType();
    } else if (initializer->isBaseInitializer()) {
      type = QualType(initializer->getBaseClass(), 0);
      for (const CXXBaseSpecifier &base :
           initializer->isBaseVirtual() ? record.vbases() : record.bases())
        if (context.hasSameUnqualifiedType(base.getType(), type))
          address = advance(active->self, layout.offsetOfBase(record, base));
    }
    initialize(address, type, *initializer->getInit());
    leaveFullExpression(depth);
  }
  finishBases();
}

Term Walker::initializeFromList(const Expr &list, ArrayRef<Expr *> values, const Expr *filler,
                                Term slot) {
  const TypeInfo &type = layout.of(list.getType());
  const Term size = terms.constant(type.size);
  if (const ArrayType *array = context.getAsArrayType(list.getType())) {
    const bool isText = values.size() == 1 && isa<StringLiteral>(values.front()->IgnoreParens());
    if (values.size() > longestList || isText || (filler != nullptr && !isAllZero(*filler)))
      machine.giveUp(slot, type.size,
                     {values.size() > longestList ? Origin::Limit : Origin::Approximation,
                      siteOf(list), "is in an initialiser that is not followed"},
                     machine.isDevice() ? trait::data : trait::unknown);
    else if (filler != nullptr || values.empty())
      machine.fill(slot, size, terms.constant(0));
    const int64_t stride = layout.of(array->getElementType()).size;
    if (values.size() <= longestList && !isText)
      for (const auto &[index, value] : llvm::enumerate(values))
        initialize(advance(slot, static_cast<int64_t>(index) * stride), array->getElementType(),
                   *value);
    return slot;
  }
  const CXXRecordDecl *record = definedClass(list.getType());
  if (record == nullptr)
    return unknownOf(list, slot);
  const auto initializeNext = [&](int64_t offset, QualType member, bool isStored) {
    if (!values.empty() && values.front() != nullptr && isStored) {
      // Only a default member initialiser means this object by `this`.
      const llvm::SaveAndRestore self(listTarget,
                                      isa<CXXDefaultInitExpr>(values.front()) ? slot : listTarget);
      initialize(advance(slot, offset), member, *values.front());
    }
    values = values.drop_front(values.empty() ? 0 : 1);
  };
  if (record->isUnion()) {
    if (!values.empty() && values.front() != nullptr)
      initializeNext(0, values.front()->getType(), true);
    return slot;
  }
  for (const CXXBaseSpecifier &base : record->bases())
    initializeNext(layout.offsetOfBase(*record, base), base.getType(), true);
  for (const FieldDecl *field : record->fields())
    if (!field->isUnnamedBitField())
      initializeNext(layout.offsetOf(*field), field->getType(), !field->isBitField());
  return slot;
}

Term Walker::buildClosure(const LambdaExpr &lambda, Term slot) {
  for (const auto &[field, value] :
       llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    if (value != nullptr)
      initialize(advance(slot, layout.offsetOf(*field)), field->getType(), *value);
  return slot;
}

Term Walker::evaluateNew(const CXXNewExpr &allocation) {
  const QualType type = allocation.getAllocatedType();
  const std::optional<const Expr *> length = allocation.getArraySize();
  Term count = allocation.isArray() ? machine.unknown(offsetType) : terms.constant(1);
  if (length && *length != nullptr)
    count = toOffset(evaluate(**length));
  const Term bytes =
      layout.of(type).size > 0 ? count * layout.of(type).size : machine.unknown(offsetType);
  const FunctionDecl *allocator = allocation.getOperatorNew();
  Term address;
  if (allocator != nullptr && allocator->isReservedGlobalPlacementOperator()) {
    address = evaluate(*allocation.getPlacementArg(0));
  } else if (allocator != nullptr && !program.isLibrary(*allocator) && !allocator->isImplicit()) {
    // A class's own allocator often hands out managed memory, which its own `delete` frees.
    address = machine.unknown(pointerType);
  } else if (machine.isDevice()) {
    address = machine.allocateOnHeap(bytes, siteOf(allocation), "new", "delete");
  } else {
    Object object;
    object.space = Space::Host;
    object.site = siteOf(allocation);
    object.size = bytes;
    address = terms.pointer(machine.memory.create(object, Lifetime::Dynamic, trait::data));
  }
  const Expr *value = allocation.getInitializer();
  // For an array of a constant length, that is the initialiser's type too.
  const bool isWhole = value != nullptr &&
                       (!allocation.isArray() || (isa<InitListExpr>(value) &&
                                                  bytes.equals(layout.of(value->getType()).size)));
  if (isWhole)
    branch(
        machine.isDevice() ? toBool(address) : terms.boolean(true),
        [&] { initialize(address, allocation.isArray() ? value->getType() : type, *value); },
        [] {});
  else if (const auto *construction = dyn_cast_or_null<CXXConstructExpr>(value);
           construction != nullptr && !machine.isDevice() &&
           !program.isLibrary(*construction->getConstructor()))
    forgetGlobalsOf(sideEffects.of(*construction->getConstructor()));
  if (allocation.isArray() && type.isDestructedType() != QualType::DK_none)
    machine.escape(address, siteOf(allocation));
  return address;
}

void Walker::evaluateDelete(const CXXDeleteExpr &deletion) {
  const Term address = evaluate(*deletion.getArgument());
  const SiteId site = siteOf(deletion);
  const QualType pointer = deletion.getArgument()->getType();
  const QualType type =
      !pointer.isNull() && pointer->isPointerType() ? pointer->getPointeeType() : QualType();
  const CXXRecordDecl *record = definedClass(type);
  const Subobject actual = dynamicTypes.lookup(machine.refined(address)).whole;
  const bool isHidden =
      type.isNull() || (record == nullptr ? type->isRecordType()
                                          : record->isPolymorphic() && actual.record == nullptr);
  const auto end = [&] {
    const bool isDerived = actual.record != nullptr && record != nullptr && record->isPolymorphic();
    const Term whole = isDerived ? actual.address : address;
    if (!deletion.isArrayForm())
      destroy(whole, isDerived ? context.getCanonicalTagType(actual.record) : type, site);
    else if (record != nullptr)
      runSpecialMembers(*record);
    if (isHidden)
      machine.escape(address, site);
    for (const Target &target : targetsOf(whole))
      if (const Space space = machine.trace.objects[target.object].space;
          isCudaMemory(space) || space == Space::Heap)
        machine.release(target, deletion.isArrayForm() ? "delete[]" : "delete", site);
  };
  branch(toBool(address), end, [] {});
}

void Walker::destroy(Term address, QualType type, SiteId site, bool isWhole) {
  if (type.isNull() || machine.state.isDead() ||
      type.isDestructedType() != QualType::DK_cxx_destructor)
    return;
  const QualType element = context.getBaseElementType(type);
  const CXXRecordDecl *record = definedClass(element);
  const int64_t size = layout.of(type).size;
  const int64_t stride = layout.of(element).size;
  if (record != nullptr && size == stride && destroyOwner(*record, address, site))
    return;
  if (record == nullptr || record->getDestructor() == nullptr || size > mostElements * stride ||
      program.isLibrary(*record)) {
    if (const CXXDestructorDecl *own = record != nullptr ? record->getDestructor() : nullptr;
        own != nullptr && program.calleeOf(*own).mayOrder && !machine.isDevice())
      machine.record(Unseen(), site);
    if (record != nullptr && holdsPlainValues(*record))
      return;
    machine.escape(address, site);
    if (record != nullptr)
      runSpecialMembers(*record);
    if (record != nullptr && !program.isLibrary(*record))
      machine.noteGap({Reason::Cap, tooManyElements(), site});
    return;
  }
  const CXXDestructorDecl &destructor = *record->getDestructor();
  const Nesting tearingDown(machine.destructorDepth);
  const llvm::SaveAndRestore<TryScope *> noHandler(handler, nullptr);
  for (int64_t offset = size - stride; offset >= 0 && stride > 0; offset -= stride) {
    const Term self = advance(address, offset);
    setDynamicType(self, *record, false);
    if (destructor.isUserProvided())
      call(destructor, objectArgument(self, element.getUnqualifiedType(), site), {}, {}, site);
    destroyMembers(*record, self, site, isWhole);
    // On other paths it is still alive.
    setDynamicType(self, *record, false);
  }
}

void Walker::destroyMembers(const CXXRecordDecl &record, Term address, SiteId site, bool isWhole) {
  if (record.isUnion())
    return;
  const auto fields = llvm::to_vector(record.fields());
  for (const FieldDecl *field : llvm::reverse(fields))
    destroy(advance(address, layout.offsetOf(*field)), field->getType(), site);
  for (const CXXBaseSpecifier &base : llvm::reverse(record.bases()))
    if (!base.isVirtual())
      destroy(advance(address, layout.offsetOfBase(record, base)), base.getType(), site, false);
  if (isWhole)
    for (const CXXBaseSpecifier &base : llvm::reverse(record.vbases()))
      destroy(advance(address, layout.offsetOfBase(record, base)), base.getType(), site, false);
}

void Walker::unwindTo(size_t depth, const VarDecl *returned) {
  for (size_t index = cleanups.size(); index-- > depth && !machine.state.isDead();) {
    const Cleanup cleanup = cleanups[index];
    if (returned != nullptr && cleanup.variable == returned && cleanup.address == active->result)
      continue;
    if (!cleanup.type.isNull() && cleanup.type.isDestructedType() != QualType::DK_none) {
      const auto run = [&] { destroy(cleanup.address, cleanup.type, siteOf(cleanup.declaredAt)); };
      branch(cleanup.madeOn.exists() ? cleanup.madeOn : terms.boolean(true), run, [] {});
    }
    const bool isResult = cleanup.variable != nullptr && cleanup.variable->isNRVOVariable() &&
                          !layout.of(cleanup.type).scalar;
    if (cleanup.address.is(Op::Pointer) && !isResult)
      machine.state.erase(cleanup.address.object());
  }
}

void Walker::leaveScope(size_t depth) {
  unwindTo(depth);
  cleanups.resize(depth);
}

void Walker::leaveFullExpression(size_t depth) {
  const auto temporaries =
      std::stable_partition(cleanups.begin() + static_cast<ptrdiff_t>(depth), cleanups.end(),
                            [](const Cleanup &cleanup) { return !cleanup.madeOn.exists(); });
  leaveScope(static_cast<size_t>(temporaries - cleanups.begin()));
}

} // namespace warplint
