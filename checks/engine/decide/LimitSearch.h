// What the searches for wraps and for rejected shapes share: which launches are asked, from which
// values, and when a limit is worth telling.
#pragma once

#include "engine/decide/SizeLimits.h"

namespace warplint {

/// A container keeps its length in a `size_t` however small it stays, so that one shows nothing.
bool hasWideInput(llvm::ArrayRef<Term> terms);

/// `isExpected` says that the code shows signs of such sizes.
std::optional<Violated<SizeLimit>> judgeLimit(const Trace &trace, SizeLimit limit, bool isExpected);

/// Gives one launch's limits, the smallest first, from values with which it happens.
using FindLimits =
    llvm::function_ref<Answers<SizeLimit>(const Walk &, const Launch &, const Assignment &)>;

/// Asks `find` of launches until each kernel has an answer. `isOpen` is the cheap test.
Answers<SizeLimit> searchLimits(const Trace &trace,
                                llvm::function_ref<bool(const Walk &, const Launch &)> isOpen,
                                FindLimits find);

} // namespace warplint
