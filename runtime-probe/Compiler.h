// Compiles a linted file with nvcc, and finds its kernels in the result.
#pragma once

#include "Process.h"
#include "ToolOutput.h"
#include "finding/Finding.h"

namespace warplint::probe {

struct Cubin {
  std::filesystem::path path;
  std::string architecture;
  std::vector<CompiledKernel> kernels;

  /// By the name that Clang gives it, which for some kernels is not nvcc's. Null if it is not
  /// there.
  const CompiledKernel *find(const std::string &symbol) const;
  /// Loading the cubin would allocate them.
  bool hasManagedVariables() const;
};

/// The flags for nvcc. Throws an Obstacle for one that is not on the list of those allowed.
std::vector<std::string> nvccFlags(const std::vector<std::string> &flags);
Cubin compile(const std::string &source, const std::vector<std::string> &flags,
              const std::string &architecture, Scratch &scratch, const Limits &limits);
/// The most threads that a block can have, with this many registers each.
int64_t mostThreadsWith(int64_t registers);

} // namespace warplint::probe
