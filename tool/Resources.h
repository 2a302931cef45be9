// Files that are compiled into the program, so that it runs from anywhere.
#pragma once

#include <span>
#include <string_view>

namespace warplint {

struct Resource {
  std::string_view name;
  /// A null character follows it.
  std::string_view contents;
};

std::span<const Resource> resources();

} // namespace warplint
