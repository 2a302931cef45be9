#include "project/CheckList.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

namespace warplint {

using llvm::StringRef;

CheckSet CheckCatalogue::matching(StringRef glob) const {
  CheckSet found;
  constexpr size_t mostAlternatives = 64;
  if (const auto pattern =
          llvm::expectedToOptional(llvm::GlobPattern::create(glob, mostAlternatives)))
    for (const std::string &name : all)
      if (pattern->match(name))
        found.insert(name);
  return found;
}

std::string CheckCatalogue::problemIn(llvm::ArrayRef<std::string> items) const {
  for (StringRef item : items) {
    item.consume_front("-");
    if (!matching(item).empty())
      continue;
    const std::string hint =
        suggestion(item.starts_with("cuda") ? item.str() : "cuda-" + item.str(), all);
    return "unknown check '" + item.str() + "'" +
           (hint.empty() ? "; 'warplint checks' lists them" : hint);
  }
  return {};
}

CheckSet CheckCatalogue::change(CheckSet checks, llvm::ArrayRef<std::string> items) const {
  for (StringRef item : items) {
    const bool removes = item.consume_front("-");
    for (const std::string &name : matching(item)) {
      if (removes)
        checks.erase(name);
      else
        checks.insert(name);
    }
  }
  return checks;
}

CheckSet CheckCatalogue::select(const CheckSet &checks, llvm::ArrayRef<std::string> items) const {
  return change(!items.empty() && items.front().starts_with("-") ? checks : CheckSet(), items);
}

std::vector<std::string> splitList(StringRef list) {
  llvm::SmallVector<StringRef> items;
  llvm::SplitString(list, items, ", \t\r\n");
  return {items.begin(), items.end()};
}

std::string suggestion(StringRef word, const CheckSet &known) {
  const auto distance = [&](const std::string &name) {
    return word.edit_distance_insensitive(name);
  };
  const auto closest = std::ranges::min_element(known, {}, distance);
  const bool isClose =
      closest != known.end() && distance(*closest) <= std::clamp<size_t>(closest->size() / 2, 2, 5);
  return isClose ? "; did you mean '" + *closest + "'?" : "";
}

} // namespace warplint
