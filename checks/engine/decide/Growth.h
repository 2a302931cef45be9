// Makes a launch's inputs larger until something breaks, and then as small as they can be.
#pragma once

#include "engine/symbolic/Assignment.h"
#include "engine/trace/Trace.h"

namespace warplint {

/// 32-bit arithmetic whose true value passes the top of its type.
struct Wrap {
  Term part;
  Wide value = 0;
};

/// The first in a sum, a product or a quotient. Hashes are meant to wrap, and are left out.
std::optional<Wrap> wrapIn(Term term, const Assignment &values);

class Growth {
public:
  /// `start` has values with which the launch happens.
  Growth(const Trace &trace, const Launch &launch, const Assignment &start);

  /// The sizes among the variables of these terms: not what only tunes the launch.
  std::vector<Term> sizesIn(llvm::ArrayRef<Term> terms) const;
  /// Values with which the launch still happens and `breaks`, none of which can be smaller. Nothing
  /// if doubling the sizes in turn does not get there.
  std::optional<Assignment> smallest(llvm::ArrayRef<Term> sizes,
                                     llvm::function_ref<bool(const Assignment &)> isAllowed,
                                     llvm::function_ref<bool(const Assignment &)> breaks) const;

private:
  const Assignment &start;
  std::vector<Term> conditions;
  llvm::DenseSet<Term> passed;
  llvm::DenseSet<Term> ofBlock;
};

/// The inputs whose values go into the terms, without those that only choose between values.
std::vector<Term> sourcesOf(llvm::ArrayRef<Term> terms);

/// It comes from a 64-bit type, with nothing known of how large it is.
inline bool isWideInput(Term variable) { return variable->range.high > UINT32_MAX; }

} // namespace warplint
