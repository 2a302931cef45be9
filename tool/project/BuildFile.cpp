#include "project/BuildFile.h"

#include "project/Source.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint {

namespace fs = std::filesystem;
using llvm::StringRef;

void BuildTarget::addSource(const fs::path &folder, StringRef name) {
  const auto [above, below] = name.split("**/");
  if (isKnown(name))
    sources.push_back(
        (folder / (below.empty() ? name.str() : (above + "**" + below).str())).lexically_normal());
  else
    isOpen = true;
}

void BuildTarget::addWords(llvm::ArrayRef<std::string> more) {
  for (std::vector<std::string> &list : words)
    llvm::append_range(list, more);
}

std::string readBuildFile(const fs::path &path) {
  constexpr uintmax_t largest = 2 << 20;
  std::error_code error;
  if (fs::file_size(path, error) > largest)
    return "";
  std::string text = llvm::expectedToOptional(readSource(path)).value_or("");
  if (StringRef(text).contains('\n'))
    std::erase(text, '\r');
  std::ranges::replace(text, '\r', '\n');
  return text;
}

bool isNamedForCuda(StringRef name) {
  const std::string upper = name.upper();
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(upper, words, "_");
  llvm::erase_if(words, [](StringRef word) {
    return llvm::is_contained({"USE", "USING", "HAVE", "HAS", "WITH", "ENABLE", "ENABLED", "BUILD",
                               "SUPPORT", "AVAILABLE", "BACKEND"},
                              word);
  });
  // One other word may be the project's name.
  return !words.empty() && words.size() <= 2 &&
         llvm::is_contained({"CUDA", "GPU", "NVCC"}, words.back()) &&
         !llvm::is_contained({"NO", "NOT", "DISABLE", "WITHOUT", "SKIP", "MULTI", "DEBUG", "AMD",
                              "HIP", "INTEL", "FAKE"},
                             words.front());
}

void Branches::open(Truth condition) {
  levels.push_back({Truth::No, current()});
  turnTo(condition);
}

void Branches::turnTo(Truth condition) {
  if (levels.empty())
    return;
  const Truth tried = levels.back().remaining;
  levels.back() = {std::min(tried, condition), std::min(tried, !condition)};
}

void Branches::close() {
  if (!levels.empty())
    levels.pop_back();
}

} // namespace warplint
