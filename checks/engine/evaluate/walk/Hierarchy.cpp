// Base classes and dynamic types.
#include "engine/evaluate/walk/Walker.h"

#include <clang/AST/CXXInheritance.h>

namespace warplint {

using namespace clang;

Term Walker::baseAt(Term address, const CXXRecordDecl &derived, const CXXBaseSpecifier &base) {
  return mapAlternatives(address, [&](Term one) {
    if (one.equals(0))
      return one;
    // Where a virtual base lies is up to the whole object.
    const DynamicType known = base.isVirtual() ? dynamicTypes.lookup(one) : DynamicType();
    return known.whole.record != nullptr
               ? advance(known.whole.address, layout.offsetOfBase(*known.whole.record, base))
               : advance(one, layout.offsetOfBase(derived, base));
  });
}

Term Walker::baseWithin(Term address, const CXXRecordDecl &derived, const CXXRecordDecl &base) {
  if (declaresSameEntity(&derived, &base))
    return address;
  CXXBasePaths paths;
  if (!derived.isDerivedFrom(&base, paths))
    return {};
  for (const CXXBasePathElement &step : paths.front())
    address = baseAt(address, *step.Class, *step.Base);
  return address;
}

Term Walker::convertToBase(Term address, const CastExpr &conversion) {
  const QualType type = conversion.getSubExpr()->getType();
  const CXXRecordDecl *derived =
      definedClass(type->isPointerType() ? type->getPointeeType() : type);
  for (const CXXBaseSpecifier *base : conversion.path()) {
    if (derived == nullptr)
      break;
    address = baseAt(address, *derived, *base);
    derived = definedClass(base->getType());
  }
  return address;
}

Term Walker::convertToDerived(Term address, const CastExpr &conversion) {
  const QualType type = conversion.getType();
  const CXXRecordDecl *derived =
      definedClass(type->isPointerType() ? type->getPointeeType() : type);
  int64_t offset = 0;
  for (const CXXBaseSpecifier *base : conversion.path()) {
    if (derived == nullptr)
      break;
    offset += layout.offsetOfBase(*derived, *base);
    derived = definedClass(base->getType());
  }
  return mapAlternatives(address,
                         [&](Term one) { return one.equals(0) ? one : advance(one, -offset); });
}

void Walker::setDynamicType(Term address, const CXXRecordDecl &record, bool isWhole) {
  const Subobject object{&record, address};
  SmallVector<Subobject, 4> parts{object};
  while (!parts.empty()) {
    const Subobject part = parts.pop_back_val();
    if (part.record == nullptr || !part.record->isDynamicClass() || !part.address.is(Op::Pointer))
      continue;
    DynamicType &type = dynamicTypes[part.address];
    type.current = object;
    if (isWhole)
      type.whole = object;
    for (const CXXBaseSpecifier &base : part.record->bases())
      parts.push_back({definedClass(base.getType()), baseAt(part.address, *part.record, base)});
  }
}

} // namespace warplint
