// Seeded choices that are the same with every standard library.
#pragma once

#include <cstddef>
#include <random>

namespace warplint {

class Random {
public:
  explicit Random(unsigned seed) : engine(seed) {}

  size_t below(size_t count) { return engine() % count; }
  template <typename Items> auto pick(const Items &items) { return items[below(items.size())]; }

private:
  std::mt19937 engine;
};

} // namespace warplint
