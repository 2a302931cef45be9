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

/// Tells the program's own files that the compiler is nvcc. The toolkit's headers must not hear
/// that: they would use nvcc's built-ins.
class NvccMacros : public PPCallbacks {
public:
  NvccMacros(Preprocessor &preprocessor, const Toolkit &toolkit) : preprocessor(preprocessor) {
    define("__NVCC__", 1);
    define("__CUDACC_VER_MAJOR__", toolkit.major());
    define("__CUDACC_VER_MINOR__", toolkit.minor());
    define("__CUDACC_VER_BUILD__", 0);
  }

  void LexedFileChanged(FileID /*file*/, LexedFileChangeReason /*reason*/,
                        SrcMgr::CharacteristicKind kind, FileID /*previous*/,
                        SourceLocation place) override {
    const bool isOwnCode = kind == SrcMgr::C_User;
    if (isOwnCode == areDefined || place.isInvalid())
      return;
    areDefined = isOwnCode;
    for (const auto &[name, macro] : macros) {
      if (isOwnCode)
        preprocessor.appendDefMacroDirective(name, macro, place);
      else
        preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                    UndefMacroDirective(place));
    }
  }

private:
  void define(StringRef name, int value) {
    Token number;
    number.startToken();
    number.setKind(tok::numeric_constant);
    preprocessor.CreateString(std::to_string(value), number);
    MacroInfo *macro = preprocessor.AllocateMacroInfo(number.getLocation());
    macro->setTokens(number, preprocessor.getPreprocessorAllocator());
    macro->setDefinitionEndLoc(number.getLocation());
    macros.emplace_back(preprocessor.getIdentifierInfo(name), macro);
  }

  Preprocessor &preprocessor;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> macros;
  bool areDefined = false;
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
}

} // namespace warplint
