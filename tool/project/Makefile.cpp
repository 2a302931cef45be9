// Follows a Makefile's variables and conditions to the recipes that compile sources.
#include "project/BuildFile.h"
#include "project/Files.h"
#include "project/Flags.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// The first of these characters outside brackets, or the text's size.
size_t findOutside(StringRef text, StringRef wanted) {
  int depth = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    if (depth == 0 && wanted.contains(text[index]))
      return index;
    depth += static_cast<int>(StringRef("({").contains(text[index])) -
             static_cast<int>(StringRef(")}").contains(text[index]));
  }
  return text.size();
}

std::pair<StringRef, StringRef> splitOutside(StringRef text, StringRef separators) {
  const size_t end = findOutside(text, separators);
  return {text.take_front(end), text.substr(end + 1)};
}

llvm::SmallVector<StringRef> wordsOf(StringRef text) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  return words;
}

bool isSource(StringRef name) {
  const FileKind kind = kindOf(name.str());
  return name.ends_with(".c") || (kind != FileKind::Other && kind != FileKind::Header);
}

class MakefileReader {
public:
  explicit MakefileReader(const fs::path &file) : file(file), folder(file.parent_path()) {
    variables["CURDIR"] = variables["PWD"] = folder;
    variables["MAKEFILE_LIST"] = file;
    for (const char *name : {"HOME", "CC", "CXX", "@", "<", "^"})
      variables[name] = unknownPart;
    read(file, 0);
  }

  std::vector<BuildTarget> targets() {
    std::vector<BuildTarget> found;
    for (const Rule &rule : rules)
      for (const std::string &line : rule.recipe)
        if (BuildTarget target = targetOf(rule, line); !target.sources.empty())
          found.push_back(std::move(target));
    // Make has rules of its own for the host's files. The one for CUDA may be out of sight.
    BuildTarget rest{file, {}, true};
    rest.words = {splitCommand(expand("$(NVCCFLAGS) $(NVCC_FLAGS)")),
                  splitCommand(expand("$(CPPFLAGS) $(CXXFLAGS)")),
                  splitCommand(expand("$(CPPFLAGS) $(CFLAGS)"))};
    if (found.empty() && !lacksInclude)
      found.push_back(std::move(rest));
    return budget.isSpent() ? std::vector<BuildTarget>() : found;
  }

private:
  struct Rule {
    std::string prerequisites;
    std::vector<std::string> recipe;
  };

  BuildTarget targetOf(const Rule &rule, StringRef line) {
    BuildTarget target{file};
    const std::vector<std::string> words = splitCommand(expand(line));
    const auto isCompilersFlag = [](StringRef word) {
      return word == "-c" || word == "-o" || word.starts_with("-I") || word.starts_with("-D");
    };
    if (llvm::none_of(words, isCompilersFlag) || llvm::is_contained(words, "cd") ||
        !budget.spend(rule.prerequisites.size()))
      return target;
    target.addWords(words);
    std::vector<std::string> names = splitCommand(rule.prerequisites);
    llvm::append_range(names, words);
    for (std::string &name : names) {
      if (const size_t stem = name.find('%'); stem != std::string::npos)
        name.replace(stem, 1, "**");
      if (isSource(name) && isKnown(name))
        target.addSource(folder, name);
    }
    return target;
  }

  std::string substitute(StringRef from, StringRef to, StringRef text) {
    std::vector<std::string> words;
    const auto [prefix, suffix] = from.split('%');
    for (const StringRef word : wordsOf(text)) {
      StringRef stem = word;
      const bool fits = from.contains('%') ? stem.consume_front(prefix) && stem.consume_back(suffix)
                                           : word == from;
      if (!budget.spend(to.size()))
        break;
      const auto [before, after] = to.split('%');
      words.push_back(!fits ? word.str() : (before + (to.contains('%') ? stem : "") + after).str());
    }
    return llvm::join(words, " ");
  }

  std::string call(StringRef function, StringRef arguments, unsigned depth) {
    const auto [first, rest] = splitOutside(arguments, ",");
    const auto [second, third] = splitOutside(rest, ",");
    const auto value = [&](StringRef text) { return StringRef(expand(text, depth)).trim().str(); };
    if (function == "shell" && (arguments == "uname" || arguments == "uname -s"))
      return "Linux";
    if (function == "shell" && arguments == "pwd")
      return folder;
    if (function == "addprefix")
      return substitute("%", value(first) + "%", value(rest));
    if (function == "patsubst")
      return substitute(value(first), value(second), value(third));
    if (function == "strip" || function == "abspath" || function == "realpath")
      return value(arguments);
    // A pattern serves as a list of sources, but does not say whether there are any.
    if (function == "wildcard")
      return value(arguments) + " " + unknownPart;
    return unknownPart;
  }

  std::string reference(StringRef text, unsigned depth) {
    if (const auto [function, arguments] = splitOutside(text, " \t"); !arguments.empty())
      return call(function, arguments.trim(), depth);
    const auto [spelled, change] = splitOutside(text, ":");
    const std::string name = expand(spelled, depth);
    const auto variable = variables.find(name);
    if (variable == variables.end())
      return isKnown(name) && isInCondition && !lacksInclude && !isNamedForCuda(name) ? ""
                                                                                      : unknownPart;
    if (!expanding.insert(name).second)
      return unknownPart;
    const std::string value = expand(variable->second, depth);
    expanding.erase(name);
    // The build in question is the one with CUDA, even where the default is without.
    if (isInCondition && isNamedForCuda(name) &&
        llvm::is_contained({"", "0", "no", "off", "false"}, StringRef(value).trim().lower()))
      return unknownPart;
    const std::string replacement = expand(change, depth);
    const auto [from, to] = StringRef(replacement).split('=');
    const std::string stem = from.contains('%') ? "" : "%";
    return change.empty() ? value : substitute(stem + from.str(), stem + to.str(), value);
  }

  std::string expand(StringRef text, unsigned depth = 0) {
    if (depth > Budget::deepest || !budget.spend(text.size()))
      return unknownPart;
    std::string result;
    while (!text.empty()) {
      const auto [plain, rest] = text.split('$');
      result += plain;
      const bool hasBrackets = rest.starts_with("(") || rest.starts_with("{");
      const auto [inside, after] = hasBrackets ? splitOutside(rest.substr(1), ")}")
                                               : std::pair(rest.take_front(), rest.substr(1));
      if (!inside.empty())
        result += reference(inside, depth + 1);
      text = after;
    }
    return result;
  }

  Truth test(StringRef line) {
    const auto [keyword, rest] = splitOutside(line, " \t(");
    StringRef operands = line.drop_front(keyword.size()).trim();
    std::array<std::string, 2> sides;
    isInCondition = true;
    if (keyword.ends_with("def")) {
      sides[0] = expand(("$(" + operands + ")").str());
    } else if (operands.consume_front("(") && operands.consume_back(")")) {
      const auto [left, right] = splitOutside(operands, ",");
      sides = {expand(left), expand(right)};
    } else {
      const auto [left, right] = splitOutside(operands, " \t");
      sides = {expand(left.trim("\"'")), expand(right.trim().trim("\"'"))};
    }
    isInCondition = false;
    if (!isKnown(sides[0] + sides[1]))
      return Truth::Maybe;
    return truthOf((StringRef(sides[0]).trim() == StringRef(sides[1]).trim()) ==
                   (keyword == "ifeq" || keyword == "ifndef"));
  }

  void assign(StringRef left, StringRef value, Truth truth) {
    const StringRef spelled = left.rtrim(":+?!");
    const StringRef kind = left.drop_front(spelled.size());
    const llvm::SmallVector<StringRef> words = wordsOf(spelled);
    const std::string name = words.empty() ? "" : expand(words.back());
    if (kind == "?" && variables.contains(name))
      return;
    const bool isSure = truth == Truth::Yes && kind != "!" && (kind != "?" || !lacksInclude);
    const std::string text = !isSure                 ? unknownPart
                             : kind.starts_with(":") ? expand(value)
                                                     : value.str();
    std::string &variable = variables[name];
    if (kind == "+" || (!isSure && value.contains("$(" + name + ")")))
      variable += " " + text;
    else
      variable = text;
  }

  /// Says whether it is a rule, which the recipes after it belong to.
  bool readStatement(StringRef line, Truth truth, unsigned depth) {
    const auto [keyword, rest] = splitOutside(line, " \t");
    const auto [left, value] = splitOutside(line, "=");
    const auto [made, needed] = splitOutside(line, ":");
    if (keyword == "include" || keyword == "-include" || keyword == "sinclude") {
      for (const std::string &name : splitCommand(expand(rest))) {
        const bool isThere = truth == Truth::Yes && isRegularFile(folder / name);
        if (isThere)
          read(folder / name, depth + 1);
        lacksInclude = lacksInclude || (!isThere && keyword == "include");
      }
    } else if (left.size() < line.size() && left.rtrim(':').size() <= made.size()) {
      assign(left, value.trim(), truth);
    } else if (made.size() < line.size() && truth == Truth::Yes) {
      const auto [prerequisites, recipe] = splitOutside(needed, ";");
      const bool isSuffixRule =
          made.starts_with(".") && made.rtrim().ends_with(".o") && needed.empty();
      rules.push_back({isSuffixRule ? "%" + made.rtrim().drop_back(2).str() : expand(prerequisites),
                       {recipe.str()}});
      return true;
    }
    return false;
  }

  void read(const fs::path &path, unsigned depth) {
    if (depth > Budget::deepest || !seen.insert(realPath(path).native()).second)
      return;
    const std::string text = readBuildFile(path);
    Branches branches;
    bool isInRule = false;
    bool isInDefine = false;
    std::string joined;
    for (const StringRef part : llvm::split(text, '\n')) {
      joined += part;
      if (joined.ends_with('\\')) {
        joined.back() = ' ';
        continue;
      }
      const std::string whole = std::exchange(joined, {});
      const StringRef line = StringRef(whole).split('#').first.trim();
      const auto [keyword, rest] = splitOutside(line, " \t(");
      if (isInDefine || keyword == "define") {
        if (!isInDefine)
          assign(rest.rtrim(" :="), "", Truth::Maybe);
        isInDefine = keyword != "endef";
      } else if (isInRule && whole.starts_with('\t')) {
        if (branches.current() == Truth::Yes)
          rules.back().recipe.push_back(line.str());
      } else if (llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, keyword)) {
        branches.open(test(line));
      } else if (keyword == "else") {
        branches.turnTo(rest.empty() ? Truth::Yes : test(rest.trim()));
      } else if (keyword == "endif") {
        branches.close();
      } else if (!line.empty() && branches.current() != Truth::No) {
        isInRule = readStatement(line, branches.current(), depth);
      }
    }
  }

  fs::path file;
  fs::path folder;
  llvm::StringMap<std::string> variables;
  llvm::StringSet<> expanding;
  llvm::StringSet<> seen;
  std::vector<Rule> rules;
  Budget budget;
  /// In a condition, a variable that nothing sets has its default, which is empty. In a flag, it
  /// is the user's to give.
  bool isInCondition = false;
  /// Then any variable may have been set.
  bool lacksInclude = false;
};

} // namespace

std::vector<BuildTarget> readMakefile(const fs::path &file) {
  return MakefileReader(file).targets();
}

} // namespace warplint
