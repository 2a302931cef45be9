#include "engine/evaluate/walk/Layout.h"

namespace warplint {
namespace {

using namespace clang;

constexpr size_t mostLeaves = 256;
constexpr size_t mostLeavesOfArray = 32;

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

void addMember(TypeInfo &whole, const TypeInfo &member, int64_t offset, const std::string &path) {
  whole.holdsArray = whole.holdsArray || member.holdsArray;
  const bool fits = whole.leaves.size() + member.leaves.size() <= mostLeaves;
  whole.leavesAreComplete = whole.leavesAreComplete && member.leavesAreComplete && fits;
  if (fits)
    for (const Leaf &leaf : member.leaves)
      whole.leaves.push_back({offset + leaf.offset, leaf.type, path + leaf.path});
}

} // namespace

std::optional<ScalarType> Layout::scalarOf(QualType type) const {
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

void Layout::describeArray(TypeInfo &info, const ConstantArrayType &array) {
  const TypeInfo &element = of(array.getElementType());
  const uint64_t count = array.getLimitedSize();
  info.extents = {static_cast<int64_t>(count)};
  llvm::append_range(info.extents, element.extents);
  info.elementSize = element.extents.empty() ? element.size : element.elementSize;
  info.holdsArray = true;
  info.leavesAreComplete =
      count <= mostLeavesOfArray && count * element.leaves.size() <= mostLeavesOfArray;
  if (info.leavesAreComplete)
    for (int64_t index = 0; index < info.extents.front(); ++index)
      addMember(info, element, index * element.size, "[" + std::to_string(index) + "]");
}

void Layout::describeRecord(TypeInfo &info, const RecordDecl &record) {
  info.className = record.getName();
  if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record))
    for (const TemplateArgument &argument : instance->getTemplateArgs().asArray()) {
      if (argument.getKind() == TemplateArgument::Integral)
        info.numbers.push_back(argument.getAsIntegral().tryExtValue().value_or(0));
      else if (argument.getKind() == TemplateArgument::Type && argument.getAsType()->isRecordType())
        info.classArguments.push_back(argument.getAsType()->getAsRecordDecl()->getName().str());
    }
  // A base's own layout has its virtual bases elsewhere.
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record);
      derived != nullptr && derived->getNumVBases() > 0)
    info.leavesAreComplete = false;
  else if (derived != nullptr)
    for (const CXXBaseSpecifier &base : derived->bases())
      addMember(info, of(base.getType()), offsetOfBase(*derived, base), "");
  for (const FieldDecl *field : record.fields())
    if (field->isBitField())
      info.leavesAreComplete = false;
    else
      addMember(info, of(field->getType()), offsetOf(*field),
                field->getName().empty() ? "" : "." + field->getName().str());
  if (record.isUnion()) {
    info.leaves.clear();
    info.leavesAreComplete = false;
  }
}

const TypeInfo &Layout::of(QualType type) {
  if (type.isNull())
    type = context.VoidTy;
  Qualifiers ignored;
  type = context.getUnqualifiedArrayType(type.getCanonicalType(), ignored);
  if (const TypeInfo *found = known.lookup(type.getTypePtr()))
    return *found;
  TypeInfo &info = infos.emplace_back();
  known[type.getTypePtr()] = &info;
  info.scalar = scalarOf(type);
  if (isSized(type)) {
    info.size = context.getTypeSizeInChars(type).getQuantity();
    info.alignment = context.getTypeAlignInChars(type).getQuantity();
  }
  if (info.scalar)
    info.leaves.push_back({0, *info.scalar, ""});
  else if (const ConstantArrayType *array = context.getAsConstantArrayType(type);
           array != nullptr && info.size > 0)
    describeArray(info, *array);
  else if (hasLayout(type->getAsRecordDecl()))
    describeRecord(info, *type->getAsRecordDecl()->getDefinition());
  else
    info.leavesAreComplete = false;
  return info;
}

int64_t Layout::strideOf(QualType pointer) {
  return std::max<int64_t>(of(pointer->getPointeeType()).size, 1);
}

int64_t Layout::offsetOf(const FieldDecl &field) const {
  // The members of a class that did not parse must at least not overlap.
  constexpr int64_t roomForAnyMember = int64_t{1} << 20;
  if (!hasLayout(field.getParent()) || field.isInvalidDecl())
    return (field.getFieldIndex() + 1) * roomForAnyMember;
  return static_cast<int64_t>(context.getFieldOffset(&field) / context.getCharWidth());
}

int64_t Layout::bytesOf(const FieldDecl &bitField) const {
  if (!hasLayout(bitField.getParent()) || bitField.isInvalidDecl() ||
      !bitField.hasConstantIntegerBitWidth())
    return 1;
  const uint64_t byte = context.getCharWidth();
  return static_cast<int64_t>(llvm::divideCeil(
      (context.getFieldOffset(&bitField) % byte) + bitField.getBitWidthValue(), byte));
}

int64_t Layout::offsetOfBase(const CXXRecordDecl &derived, const CXXBaseSpecifier &base) const {
  const CXXRecordDecl *record = base.getType()->getAsCXXRecordDecl();
  if (!hasLayout(&derived) || !hasLayout(record))
    return 0;
  const ASTRecordLayout &layout = context.getASTRecordLayout(&derived);
  return (base.isVirtual() ? layout.getVBaseClassOffset(record) : layout.getBaseClassOffset(record))
      .getQuantity();
}

} // namespace warplint
