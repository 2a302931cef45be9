// Will the compiler give a thread's array an address in local memory?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/trace/Trace.h"

namespace warplint {

/// A thread has 255 registers.
inline constexpr int64_t tooManyElements = 256;

struct LocalArray {
  const Walk *kernel = nullptr;
  ObjectId array = 0;
  /// What needs the address. With neither, too many of its elements are in use.
  const OutOfLineUse *outOfLine = nullptr;
  const Access *dynamic = nullptr;
};

/// The largest arrays come first.
Answers<LocalArray> decideLocalArrays(const Trace &trace);

} // namespace warplint
