// The scalars that an object is made of, as the machine wants them listed.
#pragma once

#include "engine/evaluate/machine/TypeInfo.h"
#include "engine/ir/Module.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>

namespace warplint {

class Layout {
public:
  const TypeInfo &of(const ir::Type &type);
  const TypeInfo *ofAny(const ir::Type *type) { return type != nullptr ? &of(*type) : nullptr; }

private:
  void describeArray(TypeInfo &info, const ir::Type &array);
  void describeRecord(TypeInfo &info, const ir::Type &record);

  std::deque<TypeInfo> infos;
  llvm::DenseMap<const ir::Type *, const TypeInfo *> known;
};

} // namespace warplint
