// Sizes and offsets of types.
#include "engine/lower/Lowering.h"

namespace warplint {
namespace {

using namespace clang;

bool hasLayout(const RecordDecl *record) {
  record = record != nullptr ? record->getDefinition() : nullptr;
  return record != nullptr && record->isCompleteDefinition() && !record->isInvalidDecl() &&
         !record->isDependentContext();
}

bool isSized(QualType type) {
  if (type->isDependentType() || type->containsErrors() || type->isIncompleteType() ||
      type->isUndeducedType() || type->isFunctionType() || type->isPlaceholderType() ||
      type->isVariablyModifiedType())
    return false;
  const Type *element = type->getBaseElementTypeUnsafe();
  return !element->isRecordType() || hasLayout(element->getAsRecordDecl());
}

std::optional<ScalarType> scalarOf(const ASTContext &context, QualType type) {
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType() ||
      type->isMemberFunctionPointerType())
    return pointerType;
  if (type->isMemberDataPointerType())
    return offsetType;
  if (type->isBooleanType())
    return boolType;
  if (!isSized(type))
    return std::nullopt;
  const auto bits = static_cast<uint8_t>(std::min<uint64_t>(context.getTypeSize(type), 64));
  if (type->isIntegralOrEnumerationType())
    return ScalarType{
        type->isSignedIntegerOrEnumerationType() ? ScalarType::Signed : ScalarType::Unsigned, bits};
  if (type->isRealFloatingType())
    return ScalarType{ScalarType::Real, bits};
  return std::nullopt;
}

} // namespace

void Lowering::describeRecord(ir::Type &type, const RecordDecl &record) {
  type.hasLayout = true;
  type.isUnion = record.isUnion();
  type.className = image.text(record.getName());
  if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record)) {
    SmallVector<int64_t> numbers;
    SmallVector<StringRef> classes;
    for (const TemplateArgument &argument : instance->getTemplateArgs().asArray()) {
      if (argument.getKind() == TemplateArgument::Integral)
        numbers.push_back(argument.getAsIntegral().tryExtValue().value_or(0));
      else if (const TagDecl *tag = argument.getKind() == TemplateArgument::Type
                                        ? argument.getAsType()->getAsTagDecl()
                                        : nullptr)
        classes.push_back(tag->getName());
    }
    type.numbers = image.map<int64_t>(numbers, [](int64_t &copy, int64_t one) { copy = one; });
    type.classArguments = textsOf(classes);
  }
  type.fields = image.map<ir::Field>(record.fields(), [&](ir::Field &field, const FieldDecl *one) {
    field.name = image.text(one->getName());
    field.type = typeOf(one->getType());
    field.isBitField = one->isBitField();
    field.offset = offsetOf(*one);
  });
  const auto *derived = dyn_cast<CXXRecordDecl>(&record);
  if (derived == nullptr)
    return;
  const auto describeBase = [&](ir::Base &base, const CXXBaseSpecifier &one) {
    base.type = typeOf(one.getType());
    base.isVirtual = one.isVirtual();
    base.offset = offsetOfBase(*derived, one);
  };
  type.bases = image.map<ir::Base>(derived->bases(), describeBase);
  type.virtualBases = image.map<ir::Base>(derived->vbases(), describeBase);
}

ir::Type *Lowering::typeOf(QualType type) {
  if (type.isNull())
    type = context.VoidTy;
  Qualifiers ignored;
  type = context.getUnqualifiedArrayType(type.getCanonicalType(), ignored);
  if (ir::Type *found = types.lookup(type.getTypePtr()))
    return found;
  auto &made = image.make<ir::Type>();
  types[type.getTypePtr()] = &made;
  // An empty optional's copy would bring stray bytes into the fingerprints.
  if (const std::optional<ScalarType> scalar = scalarOf(context, type))
    made.scalar.emplace(*scalar);
  made.isReference = type->isReferenceType();
  made.isPointer = type->isPointerType();
  made.hasErrors = type->containsErrors();
  made.needsDestruction = type.isDestructedType() == QualType::DK_cxx_destructor;
  if (isSized(type)) {
    made.size = context.getTypeSizeInChars(type).getQuantity();
    made.alignment = context.getTypeAlignInChars(type).getQuantity();
  }
  if (const ConstantArrayType *array = context.getAsConstantArrayType(type);
      array != nullptr && made.size > 0) {
    made.element = typeOf(array->getElementType());
    made.length = static_cast<int64_t>(array->getLimitedSize());
  } else if (hasLayout(type->getAsRecordDecl())) {
    describeRecord(made, *type->getAsRecordDecl()->getDefinition());
  } else if (const TagDecl *tag = type->getAsTagDecl()) {
    made.className = image.text(tag->getName());
  }
  // What a class can run names more types, which must find those around this one whole.
  if (const CXXRecordDecl *record = definedClass(type); record != nullptr && made.hasLayout)
    pending.emplace_back([this, &made, record] { describeClass(made, *record); });
  return &made;
}

const ir::Type *Lowering::identifiedTypeOf(QualType type) {
  ir::Type *made = typeOf(type);
  if (type.isNull() || made->hasErrors || !made->identity.empty())
    return made;
  if (isExternallyVisible(type->getLinkage()))
    made->identity = image.text(type.getCanonicalType().getUnqualifiedType().getAsString(
        PrintingPolicy(context.getLangOpts())));
  if (const CXXRecordDecl *record = definedClass(type))
    for (const CXXBaseSpecifier &base : record->bases())
      identifiedTypeOf(base.getType());
  return made;
}

int64_t Lowering::strideOf(QualType pointer) {
  return pointer->isPointerType() ? std::max<int64_t>(typeOf(pointer->getPointeeType())->size, 1)
                                  : 0;
}

std::string Lowering::nameOf(const RecordDecl &record) const {
  PrintingPolicy policy(context.getLangOpts());
  policy.SuppressTagKeyword = true;
  return QualType(context.getCanonicalTagType(&record)).getAsString(policy);
}

int64_t Lowering::offsetOf(const FieldDecl &field) const {
  // The members of a class that did not parse must at least not overlap.
  constexpr int64_t roomForAnyMember = int64_t{1} << 20;
  if (!hasLayout(field.getParent()) || field.isInvalidDecl())
    return (field.getFieldIndex() + 1) * roomForAnyMember;
  return static_cast<int64_t>(context.getFieldOffset(&field) / context.getCharWidth());
}

int64_t Lowering::bytesOf(const FieldDecl &bitField) const {
  if (!hasLayout(bitField.getParent()) || bitField.isInvalidDecl() ||
      !bitField.hasConstantIntegerBitWidth())
    return 1;
  const uint64_t byte = context.getCharWidth();
  return static_cast<int64_t>(llvm::divideCeil(
      (context.getFieldOffset(&bitField) % byte) + bitField.getBitWidthValue(), byte));
}

int64_t Lowering::offsetOfBase(const CXXRecordDecl &derived, const CXXBaseSpecifier &base) const {
  const CXXRecordDecl *record = base.getType()->getAsCXXRecordDecl();
  if (!hasLayout(&derived) || !hasLayout(record))
    return 0;
  const ASTRecordLayout &layout = context.getASTRecordLayout(&derived);
  return (base.isVirtual() ? layout.getVBaseClassOffset(record) : layout.getBaseClassOffset(record))
      .getQuantity();
}

} // namespace warplint
