// The smallest inputs at which a launch breaks: an index wraps, or its shape is rejected.
#pragma once

#include "engine/decide/Growth.h"
#include "engine/decide/LaunchLimits.h"

namespace warplint {

struct SizeLimit {
  const Walk *kernel = nullptr;
  /// Null if none is in sight.
  const Launch *launch = nullptr;
  Assignment values;
  /// The host's terms that the limit depends on.
  std::vector<Term> sizes;
  /// How many elements the data has by then.
  int64_t elements = 0;
  std::variant<Wrap, ShapeLimit> how;
  /// For an index, where it is used. Null for what wraps on the host.
  const Access *access = nullptr;
};

/// A limit is a fault if it is below the user's largest input. Otherwise it is likely where the
/// code shows that it expects large sizes. Each kernel gets one answer of each kind; with a
/// largest input, each limit of each launch does.
Answers<SizeLimit> decideWrapLimits(const Trace &trace);
Answers<SizeLimit> decideShapeLimits(const Trace &trace);

/// Whether or not it is worth advice, for a launch of a kernel that was walked. `start` has values
/// with which the launch happens. A wrap with the sizes that the code fixes has no `elements`.
std::optional<SizeLimit> smallestWrap(const Trace &trace, const Launch &launch,
                                      const Assignment &start);
std::optional<SizeLimit> smallestExcess(const Trace &trace, const Launch &launch,
                                        const Assignment &start, const ShapeLimit &limit);

/// The product that wraps, or whose value the wrapping sum or conversion takes.
SiteId siteOfWrap(const Trace &trace, const SizeLimit &limit);
/// Such as "the grid's y extent".
std::string describeSubject(const ShapeLimit &limit);

} // namespace warplint
