// The device code that a command asks for. A source is compiled for a virtual architecture, which
// gives `__CUDA_ARCH__`; the machine code and PTX made from that decide which GPUs run it.
#pragma once

#include "project/Flags.h"

#include <llvm/ADT/StringRef.h>

namespace warplint {

/// As `Architecture::parse`, but GPUs too old to parse for count as the oldest that is not.
std::optional<Architecture> readArchitecture(llvm::StringRef name);

class CodeRequests {
public:
  /// These take the values of nvcc's `-arch`, `-code` and `-gencode`, and Clang's `--offload-arch`.
  void setArchitecture(llvm::StringRef name);
  void addCode(llvm::StringRef names);
  void addGenerateCode(llvm::StringRef specification);
  void addOffloadArchitectures(llvm::StringRef names);

  void addTo(CompileFlags &flags) const;

private:
  struct Request {
    std::vector<std::string> architectures;
    /// With none, machine code and PTX for the architectures themselves.
    std::vector<std::string> codes;

    void addTo(CompileFlags &flags) const;
  };

  Request plain;
  std::vector<Request> generated;
};

} // namespace warplint
