// May the compiler move, merge or drop an `asm` statement in a way that changes the kernel?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/trace/Trace.h"

namespace warplint {

struct LooseAssembly {
  enum Kind : uint8_t {
    Load,      ///< Not volatile, and reads what `other` writes.
    Effect,    ///< Not volatile, and writes memory or uses a barrier.
    Clock,     ///< Not volatile.
    Unordered, ///< Volatile, but nothing keeps the C++ access `other` on its side.
  };
  Kind kind = Load;
  const Assembly *statement = nullptr;
  const Access *other = nullptr;
};

Answers<LooseAssembly> decideAssemblies(const Trace &trace, const Walk &walk);

} // namespace warplint
