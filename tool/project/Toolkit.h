// Finds the CUDA toolkit's headers. Nothing of the toolkit is run.
#pragma once

#include <filesystem>
#include <optional>

namespace warplint {

struct Toolkit {
  std::filesystem::path includeFolder;
  /// As CUDA_VERSION: 12090 for 12.9.
  int version = 0;

  int major() const { return version / 1000; }
  int minor() const { return version % 1000 / 10; }
};

/// The toolkit installed under a folder.
std::optional<Toolkit> toolkitAt(const std::filesystem::path &root);

/// Looks where the environment points, beside nvcc, and in the usual places.
std::optional<Toolkit> findToolkit();

} // namespace warplint
