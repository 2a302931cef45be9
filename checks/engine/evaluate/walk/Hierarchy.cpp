// Base classes and dynamic types.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

namespace {

/// The first way from a class to one of its bases.
bool findPath(const ir::Type &derived, const ir::Type &wanted,
              SmallVector<const ir::Base *, 4> &path) {
  if (derived.isSameAs(wanted))
    return true;
  for (const ir::Base &base : derived.bases) {
    path.push_back(&base);
    if (findPath(*base.type, wanted, path))
      return true;
    path.pop_back();
  }
  return false;
}

} // namespace

Term Walker::baseAt(Term address, const ir::Base &base) {
  return mapAlternatives(address, [&](Term one) {
    if (one.equals(0))
      return one;
    // Where a virtual base lies is up to the whole object.
    if (const Subobject whole = base.isVirtual ? dynamicTypes.lookup(one).whole : Subobject();
        whole.record != nullptr)
      for (const ir::Base &placed : whole.record->virtualBases)
        if (placed.type->isSameAs(*base.type))
          return advance(whole.address, placed.offset);
    return advance(one, base.offset);
  });
}

Term Walker::baseWithin(Term address, const ir::Type &derived, const ir::Type &base) {
  SmallVector<const ir::Base *, 4> path;
  if (!findPath(derived, base, path))
    return {};
  for (const ir::Base *step : path)
    address = baseAt(address, *step);
  return address;
}

Term Walker::compute(const ir::ToBase &conversion) {
  Term address = evaluate(*conversion.operand);
  for (const ir::Base *base : conversion.path)
    address = baseAt(address, *base);
  return address;
}

Term Walker::compute(const ir::ToDerived &conversion) {
  return mapAlternatives(evaluate(*conversion.operand), [&](Term one) {
    return one.equals(0) ? one : advance(one, -conversion.offset);
  });
}

void Walker::setDynamicType(Term address, const ir::Type &record, bool isWhole) {
  const Subobject object{&record, address};
  SmallVector<Subobject, 4> parts{object};
  while (!parts.empty()) {
    const Subobject part = parts.pop_back_val();
    if (!part.record->isDynamic || !part.address.is(Op::Pointer))
      continue;
    DynamicType &type = dynamicTypes[part.address];
    type.current = object;
    if (isWhole)
      type.whole = object;
    for (const ir::Base &base : part.record->bases)
      parts.push_back({base.type, baseAt(part.address, base)});
  }
}

} // namespace warplint
