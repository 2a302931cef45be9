#include "project/BuildFile.h"
#include "project/Flags.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace warplint {
namespace {

using llvm::StringRef;

std::string unescaped(StringRef text) {
  std::string plain;
  for (size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '$')
      plain += text[index];
    else if (++index < text.size())
      plain += StringRef(" :$").contains(text[index]) ? text[index] : *unknownPart;
  }
  return plain;
}

} // namespace

std::vector<BuildTarget> readNinjaFile(const std::filesystem::path &file) {
  const std::string text = readBuildFile(file);
  BuildTarget target{file};
  for (const StringRef line : llvm::split(text, '\n')) {
    const auto [name, value] = line.split(" = ");
    if (name == "cuda_cflags" || name == "cuda_post_cflags")
      llvm::append_range(target.words[CudaLanguage], splitCommand(unescaped(value)));
    if (name == "cflags" || name == "post_cflags")
      for (const Language language : {CxxLanguage, CLanguage})
        llvm::append_range(target.words[language], splitCommand(unescaped(value)));
    for (const StringRef rule : {": cuda_compile ", ": compile "})
      if (line.starts_with("build ") && line.contains(rule))
        target.addSource(file.parent_path(), unescaped(line.split(rule).second.trim()));
  }
  return target.sources.empty() ? std::vector<BuildTarget>() : std::vector{target};
}

} // namespace warplint
