// The few calls of NVIDIA's driver that the probe needs, loaded at run time. Only child processes
// use them, so a fault or a hang costs one replay.
#pragma once

#include "Process.h"
#include <array>
#include <cstdint>
#include <vector>

namespace warplint::probe {

using Address = uint64_t;
using Extent = std::array<int64_t, 3>;
using Kernel = void *;

class Driver {
public:
  /// Makes a context on the first visible GPU.
  Driver();

  std::string name() const;
  int attribute(int number) const;
  int architecture() const;

  void load(const std::string &cubin);
  Kernel kernel(const std::string &symbol) const;
  void allowSharedBytes(Kernel kernel, int64_t bytes) const;

  /// Filled with zeros.
  Address allocate(size_t bytes) const;
  /// Mapped memory between two unmapped pages. Gives its start, and rounds `bytes` up to its size.
  Address allocateGuarded(size_t &bytes) const;
  void upload(Address to, const void *from, size_t bytes) const;
  void download(void *to, Address from, size_t bytes) const;

  /// These give the name of the driver's error; an empty string for success.
  std::string tryLaunch(Kernel kernel, const Extent &grid, const Extent &block, int64_t sharedBytes,
                        std::vector<void *> arguments) const;
  std::string tryWait() const;

private:
  template <typename... Arguments>
  std::string attempt(const char *function, Arguments... arguments) const;
  template <typename... Arguments> void call(const char *function, Arguments... arguments) const;

  void *library = nullptr;
  void *module = nullptr;
  int device = 0;
};

} // namespace warplint::probe
