#include "project/Toolkit.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;

std::optional<int> versionIn(const fs::path &header) {
  const auto file = llvm::MemoryBuffer::getFile(header.string());
  int version = 0;
  if (!file || (*file)
                   ->getBuffer()
                   .split("#define CUDA_VERSION ")
                   .second.ltrim()
                   .consumeInteger(10, version))
    return std::nullopt;
  return version;
}

} // namespace

std::optional<Toolkit> toolkitAt(const fs::path &root) {
  for (const char *folder :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"}) {
    const fs::path headers = root / folder;
    std::error_code error;
    // Some packages hold the runtime's headers without the compiler's, which they need.
    if (!fs::exists(headers / "cuda_runtime.h", error) ||
        !fs::exists(headers / "crt/host_config.h", error))
      continue;
    if (const std::optional<int> version = versionIn(headers / "cuda.h"))
      return Toolkit{headers, *version};
  }
  return std::nullopt;
}

std::optional<Toolkit> findToolkit() {
  std::vector<fs::path> roots;
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"})
    if (const std::optional<std::string> value = llvm::sys::Process::GetEnv(variable))
      roots.emplace_back(*value);
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc")) {
    std::error_code error;
    roots.push_back(fs::path(*nvcc).parent_path().parent_path());
    roots.push_back(fs::canonical(*nvcc, error).parent_path().parent_path());
  }
  if (const std::optional<std::string> prefix = llvm::sys::Process::GetEnv("CONDA_PREFIX"))
    roots.emplace_back(*prefix);
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  for (const fs::path &root : roots)
    if (std::optional<Toolkit> toolkit = root.empty() ? std::nullopt : toolkitAt(root))
      return toolkit;
  return std::nullopt;
}

} // namespace warplint
