// Sizes and offsets of types. Safe to ask about any type: code that did not parse leaves types
// behind that Clang's own queries assert on.
#pragma once

#include "engine/evaluate/machine/TypeInfo.h"
#include "engine/evaluate/walk/Clang.h"

#include <deque>

namespace warplint {

class Layout {
public:
  explicit Layout(clang::ASTContext &context) : context(context) {}

  /// The same object for types that differ only in qualifiers.
  const TypeInfo &of(clang::QualType type);
  /// The distance between consecutive pointees of a pointer type.
  int64_t strideOf(clang::QualType pointer);
  int64_t offsetOf(const clang::FieldDecl &field) const;
  /// The bytes that hold a bit-field, from offsetOf() on.
  int64_t bytesOf(const clang::FieldDecl &bitField) const;
  int64_t offsetOfBase(const clang::CXXRecordDecl &derived,
                       const clang::CXXBaseSpecifier &base) const;

private:
  std::optional<ScalarType> scalarOf(clang::QualType type) const;
  void describeArray(TypeInfo &info, const clang::ConstantArrayType &array);
  void describeRecord(TypeInfo &info, const clang::RecordDecl &record);

  clang::ASTContext &context;
  std::deque<TypeInfo> infos;
  llvm::DenseMap<const clang::Type *, const TypeInfo *> known;
};

} // namespace warplint
