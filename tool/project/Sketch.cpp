#include "project/Sketch.h"

#include "project/BuildFile.h"
#include "project/Files.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

using llvm::StringRef;

/// Items copy their guards, so more would cost more than the text's length.
constexpr size_t mostGuards = 8;
constexpr size_t longestCondition = 300;

/// The next line without its comments, joined to those that continue it.
std::string takeLine(StringRef &text) {
  std::string line;
  while (!text.empty() && !text.consume_front("\n") && !text.consume_front("\r")) {
    size_t size = std::min(text.find_first_of("\n\r/\\\"", 1), text.size());
    if (text.consume_front("\\\n") || text.consume_front("\\\r\n"))
      continue;
    if (text.starts_with("/*") || text.starts_with("//")) {
      text = text[1] == '*' ? text.substr(2).split("*/").second
                            : text.substr(text.find_first_of("\r\n"));
      line += ' ';
      continue;
    }
    if (text.front() == '"') {
      for (size = 1; size < text.size() && !StringRef("\"\n").contains(text[size]); ++size)
        size += text[size] == '\\' ? 1 : 0;
      size += text.substr(size).starts_with("\"") ? 1 : 0;
    }
    line += text.take_front(size);
    text = text.substr(size);
  }
  return line;
}

/// The text has no spaces and no brackets.
std::optional<MacroTest> testOf(StringRef text) {
  MacroTest test;
  test.isNegated = text.consume_front("!");
  test.asksForValue = !text.consume_front("defined");
  const StringRef name = text.take_while(isNameCharacter);
  test.name = name;
  // The compiler and the system's headers define macros that are out of sight here.
  const bool isProjects = !name.empty() && !name.starts_with("__") && !name.contains("VERSION") &&
                          !name.starts_with("_POSIX") && !name.starts_with("_GNU") &&
                          (!llvm::isDigit(name[0]) || name == "0");
  return isProjects && llvm::is_contained({"", "==1", ">0", "!=0", ">=1"}, text.substr(name.size()))
             ? std::optional(test)
             : std::nullopt;
}

/// Some of what must hold for a condition to be true, or to be false.
std::vector<Guard> guardsOf(std::string condition, bool isTrue) {
  const bool hasOr = StringRef(condition).contains("||");
  const bool hasAnd = StringRef(condition).contains("&&");
  std::erase_if(condition, llvm::isSpace);
  if ((hasOr && hasAnd) || StringRef(condition).contains("!(") ||
      condition.size() > longestCondition)
    return {};
  std::erase_if(condition, [](char one) { return one == '(' || one == ')'; });
  const bool needsAll = hasOr != isTrue;
  std::vector<Guard> guards;
  for (const StringRef part : llvm::split(condition, hasOr ? "||" : "&&")) {
    std::optional<MacroTest> test = testOf(part);
    if (!test && !needsAll)
      return {};
    if (!test)
      continue;
    test->isNegated = test->isNegated == isTrue;
    if (needsAll || guards.empty())
      guards.emplace_back();
    guards.back().push_back(*test);
  }
  return guards;
}

} // namespace

Macros macrosOf(llvm::ArrayRef<std::string> arguments) {
  Macros macros;
  for (StringRef argument : arguments) {
    if (argument.consume_front("-D"))
      macros[argument.take_while(isNameCharacter)] =
          argument.contains('=') ? argument.split('=').second : "1";
    else if (argument.consume_front("-U"))
      macros.erase(argument);
  }
  return macros;
}

bool MacroTest::passes(const Macros &macros) const {
  const auto found = macros.find(name);
  if (found != macros.end() && !isKnown(found->second))
    return true;
  return isNegated != (found != macros.end() && (!asksForValue || found->second != "0"));
}

const Guard *Sketch::Item::hiddenBy(const Macros &macros) const {
  const auto failed = std::ranges::find_if(guards, [&](const Guard &guard) {
    return llvm::none_of(guard, [&](const MacroTest &test) { return test.passes(macros); });
  });
  return failed == guards.end() ? nullptr : &*failed;
}

Sketch::Sketch(StringRef text) {
  std::vector<Guard> guards;
  // For each open #if: how many guards are outside it, and its last condition.
  std::vector<std::pair<size_t, std::string>> levels;
  bool hasCudaHere = false;
  while (!text.empty()) {
    const std::string whole = takeLine(text);
    StringRef line = StringRef(whole).trim();
    if (!line.consume_front("#")) {
      const auto isDead = [](const Guard &guard) {
        return guard.size() == 1 && guard[0].name == "0" && !guard[0].isNegated;
      };
      if (!hasCudaHere && cudaUseIn(line) != CudaUse::None && llvm::none_of(guards, isDead)) {
        cudaCode.push_back({"", guards});
        hasCudaHere = true;
      }
      continue;
    }
    const StringRef directive = line.ltrim().take_while(isNameCharacter);
    line = line.ltrim().drop_front(directive.size()).ltrim();
    if (directive == "include" && line.find_first_of("\"<") == 0)
      includes.push_back({line.slice(1, line.find_first_of("\">", 1)).str(), guards});
    if (directive == "define")
      definitions.push_back({line.take_while(isNameCharacter).str(), guards});
    if (directive.starts_with("if"))
      levels.emplace_back(guards.size(), "");
    else if (levels.empty() || (!directive.starts_with("el") && directive != "endif"))
      continue;
    hasCudaHere = false;
    auto &[outside, condition] = levels.back();
    guards.resize(outside);
    if (directive == "endif") {
      levels.pop_back();
      continue;
    }
    llvm::append_range(guards, guardsOf(condition, false));
    condition = (directive.ends_with("ndef")  ? "!defined"
                 : directive.ends_with("def") ? "defined"
                                              : "") +
                line.str();
    llvm::append_range(guards, guardsOf(condition, true));
    guards.resize(std::min(guards.size(), mostGuards));
  }
}

const Guard *Sketch::cudaHiddenBy(const Macros &macros) const {
  const auto isHidden = [&](const Item &item) { return item.hiddenBy(macros) != nullptr; };
  return !cudaCode.empty() && llvm::all_of(cudaCode, isHidden) ? cudaCode.front().hiddenBy(macros)
                                                               : nullptr;
}

} // namespace warplint
