#include "frontend/Preprocessing.h"

#include "system/Workers.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

using namespace clang;

/// Stops a macro that multiplies itself.
constexpr uint64_t mostExpansions = 10'000'000;
constexpr int builtInVersion = 13000;
constexpr int firstWithAtomicBuiltIns = 12080;

MacroInfo *macroFor(int value, Preprocessor &preprocessor) {
  Token number;
  number.startToken();
  number.setKind(tok::numeric_constant);
  preprocessor.CreateString(std::to_string(value), number);
  MacroInfo *macro = preprocessor.AllocateMacroInfo(number.getLocation());
  macro->setTokens(number, preprocessor.getPreprocessorAllocator());
  macro->setDefinitionEndLoc(number.getLocation());
  return macro;
}

/// Tells the program's own files that the compiler is nvcc. The toolkit's headers must not hear
/// that: they would use nvcc's built-ins.
class NvccMacros : public PPCallbacks {
public:
  NvccMacros(Preprocessor &preprocessor, const Toolkit &toolkit) : preprocessor(preprocessor) {
    define("__NVCC__", 1);
    define("__CUDACC_VER_MAJOR__", toolkit.major());
    define("__CUDACC_VER_MINOR__", toolkit.minor());
    define("__CUDACC_VER_BUILD__", 0);
    define("__CUDA_API_VER_MAJOR__", toolkit.major());
    define("__CUDA_API_VER_MINOR__", toolkit.minor());
    define("__NVCC_DIAG_PRAGMA_SUPPORT__", 1);
    if (toolkit.version >= firstWithAtomicBuiltIns)
      define("__CUDACC_DEVICE_ATOMIC_BUILTINS__", 1);
  }

  void LexedFileChanged(FileID /*file*/, LexedFileChangeReason /*reason*/,
                        SrcMgr::CharacteristicKind kind, FileID /*previous*/,
                        SourceLocation place) override {
    const bool isOwnCode = kind == SrcMgr::C_User;
    if (isOwnCode == areDefined || place.isInvalid())
      return;
    areDefined = isOwnCode;
    for (const auto &[text, macro] : macros) {
      // No sooner: a preamble's history would later overwrite that of a name that predates it.
      IdentifierInfo *name = preprocessor.getIdentifierInfo(text);
      if (isOwnCode)
        preprocessor.appendDefMacroDirective(name, macro, place);
      else
        undefine(*name, place, preprocessor);
    }
  }

private:
  void define(StringRef name, int value) {
    macros.emplace_back(name, macroFor(value, preprocessor));
  }

  Preprocessor &preprocessor;
  std::vector<std::pair<StringRef, MacroInfo *>> macros;
  bool areDefined = false;
};

/// Under Clang, libcu++ counts on CUDA_VERSION. The program's own files get it only from cuda.h.
class LibraryVersion : public PPCallbacks {
public:
  LibraryVersion(Preprocessor &preprocessor, const Toolkit &toolkit)
      : preprocessor(preprocessor), version(macroFor(toolkit.version, preprocessor)) {}

  void LexedFileChanged(FileID /*file*/, LexedFileChangeReason /*reason*/,
                        SrcMgr::CharacteristicKind kind, FileID /*previous*/,
                        SourceLocation place) override {
    if (place.isInvalid())
      return;
    IdentifierInfo &name = *preprocessor.getIdentifierInfo("CUDA_VERSION");
    const MacroInfo *current = preprocessor.getMacroInfo(&name);
    if (kind == SrcMgr::C_User && current == version)
      undefine(name, place, preprocessor);
    else if (kind != SrcMgr::C_User && current == nullptr)
      preprocessor.appendDefMacroDirective(&name, version, place);
  }

private:
  Preprocessor &preprocessor;
  MacroInfo *version;
};

class IncludeLog : public PPCallbacks {
public:
  IncludeLog(const SourceManager &sources, FileSummary &summary)
      : sources(sources), summary(summary) {}

  bool FileNotFound(StringRef name) override {
    summary.markPartial(("the header '" + name + "' was not found").str());
    return true;
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind kind,
                        FileID /*previous*/, SourceLocation /*place*/) override {
    const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    if (reason != LexedFileChangeReason::EnterFile || !entry || file == sources.getMainFileID())
      return;
    const std::string name = entry->getName().str();
    if (name.starts_with(standInRoot) && !std::exchange(usesStandIns, true))
      summary.remarks.emplace_back(
          "PyTorch's headers were not found, so stand-ins took their place");
    if (kind == SrcMgr::C_User && !name.starts_with(embeddedRoot) &&
        seen.insert(entry->getUID()).second)
      summary.includes.push_back(name);
  }

  void MacroExpands(const Token & /*name*/, const MacroDefinition & /*macro*/,
                    SourceRange /*range*/, const MacroArgs * /*arguments*/) override {
    if (++expansions > mostExpansions)
      abandonTask(llvm::formatv("it expands more than {0:N} macros", mostExpansions));
  }

private:
  const SourceManager &sources;
  FileSummary &summary;

  llvm::DenseSet<unsigned> seen;
  uint64_t expansions = 0;
  bool usesStandIns = false;
};

} // namespace

void preparePreprocessor(CompilerInstance &compiler, const Compilation &compilation,
                         FileSummary &summary) {
  Preprocessor &preprocessor = compiler.getPreprocessor();
  // Inferred folders go last, where they can hide no header that a flag or the system provides.
  for (const std::filesystem::path &folder : compilation.inferred.folders)
    if (const OptionalDirectoryEntryRef entry =
            compiler.getFileManager().getOptionalDirectoryRef(folder.native()))
      preprocessor.getHeaderSearchInfo().AddSystemSearchPath(
          DirectoryLookup(*entry, SrcMgr::C_User, false));
  preprocessor.addPPCallbacks(std::make_unique<IncludeLog>(compiler.getSourceManager(), summary));
  if (!compilation.unit.isPlainCxx)
    preprocessor.addPPCallbacks(std::make_unique<NvccMacros>(
        preprocessor, compilation.unit.toolkit.value_or(Toolkit{{}, builtInVersion})));
  if (!compilation.unit.isPlainCxx && compilation.unit.toolkit)
    preprocessor.addPPCallbacks(
        std::make_unique<LibraryVersion>(preprocessor, *compilation.unit.toolkit));
}

void undefine(IdentifierInfo &name, SourceLocation place, Preprocessor &preprocessor) {
  preprocessor.appendMacroDirective(&name, new (preprocessor.getPreprocessorAllocator())
                                               UndefMacroDirective(place));
}

} // namespace warplint
