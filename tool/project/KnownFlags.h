// The flags of nvcc and of host compilers that matter to a parse or to the probe.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace warplint::known_flags {

inline constexpr llvm::StringRef debugMacro = "-D__CUDACC_DEBUG__";
inline constexpr std::string_view relocatableMacro = "-D__CUDACC_RDC__";

enum class Meaning : uint8_t {
  Paths,
  Header,
  Macros,
  Standard,
  Architecture,
  Code,
  GenerateCode,
  OffloadArchitectures,
  Relocatable,
  HostOptions,
  PreprocessorOption,
  OptionsFiles,
  DefaultStream,
  Language,
  CodeSetting,
  AssemblerOptions,
  Ignored, ///< Takes a value that may itself look like a flag.
};

struct Option {
  std::vector<llvm::StringRef> names;
  Meaning meaning;
  llvm::StringRef forClang;
};

const std::vector<Option> &optionsWithValues();
/// What a flag with no value defines; empty if nothing.
llvm::StringRef macroFor(llvm::StringRef flag);
bool changesOnlyTheCode(llvm::StringRef flag);
bool changesTheLanguage(llvm::StringRef flag);

} // namespace warplint::known_flags
