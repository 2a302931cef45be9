// Why something is not known. Every cap and approximation leaves one where the user can see it.
#pragma once

#include <cstdint>
#include <string>

namespace warplint {

/// An index into the sites of the Trace. Zero is "none".
using SiteId = uint32_t;

struct Reason {
  enum Kind : uint8_t {
    Cap,        ///< A limit on work was reached.
    Sample,     ///< Some cases were tried, and showed nothing.
    Opaque,     ///< It depends on a value or on code that is out of sight.
    Unmodelled, ///< It depends on a call or an instruction that has no model.
    Unparsed,   ///< It depends on code that did not parse.
    Exempt,     ///< It was found, but is of a kind that programs do on purpose.
  };
  Kind kind = Opaque;
  /// A clause that reads after "unknown, because". For an exemption, its name.
  std::string text;
  SiteId site = 0;
  /// For code that was passed over: it may make launches that no walk sees.
  bool mayLaunch = true;

  bool operator==(const Reason &) const = default;
};

} // namespace warplint
