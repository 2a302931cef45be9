#include "project/CMakeScript.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

using llvm::StringRef;

/// Passes over `[[...]]` or `[=[...]=]`.
bool skipBrackets(StringRef &text) {
  const StringRef signs = text.substr(1).take_while([](char one) { return one == '='; });
  if (!text.starts_with("[") || !text.substr(1 + signs.size()).starts_with("["))
    return false;
  text = text.split(("]" + signs + "]").str()).second;
  return true;
}

CMakeArgument takeArgument(StringRef &text) {
  CMakeArgument argument{"", text.consume_front("\"")};
  // Quotes within a word, as in -DNAME="a b", stay.
  for (bool isInQuotes = argument.isQuoted; !text.empty(); text = text.substr(1)) {
    if (argument.isQuoted
            ? text.consume_front("\"")
            : !isInQuotes && (llvm::isSpace(text[0]) || StringRef("()").contains(text[0])))
      break;
    isInQuotes = isInQuotes != (text[0] == '"');
    if (!text.consume_front("\\") || !text.starts_with("\n"))
      argument.text += text.take_front();
  }
  return argument;
}

/// Replaces each `opening ... closing`, the innermost first.
std::string replaceNested(StringRef text, StringRef opening, char closing,
                          llvm::function_ref<std::string(StringRef)> replace) {
  std::string result;
  std::vector<size_t> starts;
  while (!text.empty()) {
    if (text.consume_front(opening)) {
      starts.push_back(result.size());
      if (starts.size() > Budget::deepest)
        return unknownPart;
      continue;
    }
    if (text.front() == closing && !starts.empty()) {
      result.replace(starts.back(), std::string::npos,
                     replace(StringRef(result).substr(starts.back())));
      starts.pop_back();
    } else {
      result += text.front();
    }
    text = text.drop_front();
  }
  return starts.empty() ? result : unknownPart;
}

bool isKeyword(const CMakeArgument &argument, StringRef keyword) {
  return !argument.isQuoted && argument.text == keyword;
}

} // namespace

std::vector<CMakeCommand> parseCMake(StringRef text) {
  std::vector<CMakeCommand> commands;
  StringRef name;
  for (size_t depth = 0; !(text = text.ltrim()).empty();) {
    if (text.consume_front("#")) {
      if (!skipBrackets(text))
        text = text.split('\n').second;
    } else if (text.consume_front("(")) {
      if (depth++ == 0)
        commands.push_back({name.lower()});
      else
        commands.back().arguments.push_back({"("});
    } else if (depth == 0) {
      name = text.take_while(isNameCharacter);
      text = text.drop_front(std::max<size_t>(name.size(), 1));
    } else if (text.consume_front(")")) {
      if (--depth > 0)
        commands.back().arguments.push_back({")"});
    } else {
      commands.back().arguments.push_back(skipBrackets(text) ? CMakeArgument{unknownPart}
                                                             : takeArgument(text));
    }
  }
  return commands;
}

Truth truthOfValue(StringRef value) {
  if (!isKnown(value))
    return Truth::Maybe;
  return truthOf(
      !value.ends_with("NOTFOUND") &&
      !llvm::is_contained({"", "0", "off", "no", "false", "n", "ignore"}, value.lower()));
}

std::vector<std::string> generate(StringRef text, Language language) {
  const std::string list = replaceNested(text, "$<", '>', [&](StringRef inside) -> std::string {
    const auto [head, rest] = inside.split(':');
    if (head == "COMPILE_LANGUAGE")
      return llvm::is_contained(llvm::split(rest, ','), std::array{"CUDA", "CXX", "C"}[language])
                 ? "1"
                 : "0";
    if (head == "BOOL" && isKnown(rest))
      return truthOfValue(rest) == Truth::Yes ? "1" : "0";
    if (head == "1" || head == "BUILD_INTERFACE")
      return rest.str();
    return head == "0" || head == "INSTALL_INTERFACE" ? "" : unknownPart;
  });
  llvm::SmallVector<StringRef> items;
  llvm::SplitString(list, items, ";");
  return {items.begin(), items.end()};
}

std::optional<std::string> CMakeScope::find(StringRef name) const {
  // Whoever lints CUDA means the build in which it is found.
  if (llvm::is_contained({"CUDA_FOUND", "CUDAToolkit_FOUND", "UNIX", "LINUX"}, name))
    return "1";
  if (const auto found = variables.find(name); found != variables.end())
    return found->second;
  const std::string lower = name.lower();
  const auto isPrefix = [&](const std::string &package) {
    return lower.starts_with(package + "_");
  };
  if (isIncomplete || !isKnown(name) || name.starts_with("CMAKE_") ||
      name.starts_with("PROJECT_") || name.ends_with("_FOUND") || llvm::any_of(packages, isPrefix))
    return unknownPart;
  return std::nullopt;
}

std::vector<CMakeArgument> CMakeScope::expand(llvm::ArrayRef<CMakeArgument> arguments,
                                              Budget &budget) const {
  std::vector<CMakeArgument> expanded;
  for (const CMakeArgument &argument : arguments) {
    std::string text = replaceNested(argument.text, "${", '}', [&](StringRef name) {
      const std::string value = budget.isSpent() ? unknownPart : find(name).value_or(unknownPart);
      budget.spend(value.size() + packages.size());
      return value;
    });
    text = replaceNested(text, "$ENV{", '}', [](StringRef) { return unknownPart; });
    if (argument.isQuoted)
      expanded.push_back({text, true});
    else
      for (const StringRef item : llvm::split(text, ';'))
        if (!item.empty() && budget.spend(sizeof(CMakeArgument)))
          expanded.push_back({item.str()});
  }
  return expanded;
}

Truth CMakeScope::compare(llvm::ArrayRef<CMakeArgument> condition) const {
  const auto valueOf = [&](const CMakeArgument &one) {
    return one.isQuoted ? one.text : find(one.text).value_or(one.text);
  };
  if (condition.size() == 2 && isKeyword(condition[0], "DEFINED")) {
    const std::optional<std::string> value = find(condition[1].text);
    return value && !isKnown(*value) ? Truth::Maybe : truthOf(value.has_value());
  }
  if (condition.size() == 1) {
    const StringRef name = condition[0].text;
    if (llvm::all_of(name, llvm::isDigit) ||
        llvm::is_contained({"on", "yes", "true", "y"}, name.lower()))
      return truthOfValue(name);
    const Truth truth = truthOfValue(find(name).value_or(""));
    // The build in question is the one with CUDA, even where the default is without.
    return truth == Truth::No && isNamedForCuda(name) ? Truth::Maybe : truth;
  }
  if (condition.size() != 3 || (condition[1].text != "STREQUAL" && condition[1].text != "EQUAL"))
    return Truth::Maybe;
  const std::string left = valueOf(condition[0]);
  const std::string right = valueOf(condition[2]);
  return isKnown(left + right) ? truthOf(left == right) : Truth::Maybe;
}

Truth CMakeScope::test(llvm::ArrayRef<CMakeArgument> condition, unsigned depth) const {
  if (condition.empty() || depth > Budget::deepest)
    return Truth::Maybe;
  // AND and OR bind alike, from the left.
  int nesting = 0;
  for (size_t index = condition.size(); index-- > 0;) {
    const CMakeArgument &word = condition[index];
    nesting += static_cast<int>(isKeyword(word, ")")) - static_cast<int>(isKeyword(word, "("));
    if (nesting != 0 || (!isKeyword(word, "AND") && !isKeyword(word, "OR")))
      continue;
    const Truth left = test(condition.take_front(index), depth + 1);
    const Truth right = test(condition.drop_front(index + 1), depth + 1);
    return word.text == "AND" ? std::min(left, right) : std::max(left, right);
  }
  if (isKeyword(condition.front(), "NOT"))
    return !test(condition.drop_front(), depth + 1);
  if (isKeyword(condition.front(), "(") && isKeyword(condition.back(), ")"))
    return test(condition.drop_front().drop_back(), depth + 1);
  return compare(condition);
}

} // namespace warplint
