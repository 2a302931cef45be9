// Follows a setup.py's strings, lists and paths to the arguments of its extensions.
#include "project/BuildFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// A string or a number, or else a list, a tuple, a dictionary or a call's arguments.
struct Value {
  std::string text = unknownPart;
  bool isList = false;
  std::vector<Value> items;
  /// Its name in the dictionary or the call that holds it.
  std::string key;

  Value &at(StringRef name) {
    const auto found = std::ranges::find(items, name, &Value::key);
    return found != items.end() ? *found : items.emplace_back(Value{.key = name.str()});
  }
  void extend(const Value &more) {
    if (!std::exchange(isList, true))
      items = {Value()};
    llvm::append_range(items, more.isList ? more.items : std::vector{Value()});
  }
  /// Doubles with each level, so that the budget bounds the depth too.
  size_t weight() const {
    size_t sum = sizeof(Value) + text.size();
    for (const Value &item : items)
      sum += 2 * item.weight();
    return std::min<size_t>(sum, UINT32_MAX);
  }
};

struct Statement {
  size_t indent = 0;
  /// A string keeps its first quote. One with a prefix such as `f` follows a token of that.
  std::vector<StringRef> tokens;
};

StringRef takeString(StringRef &text) {
  const StringRef quote =
      text.take_front(text.starts_with("'''") || text.starts_with(R"(""")") ? 3 : 1);
  size_t end = quote.size();
  while (end < text.size() && !text.substr(end).starts_with(quote))
    end += text[end] == '\\' ? 2 : 1;
  const StringRef token = text.slice(quote.size() - 1, end);
  text = text.substr(end + quote.size());
  return token;
}

std::vector<Statement> statementsOf(StringRef text) {
  std::vector<Statement> statements(1);
  for (int depth = 0; !text.empty();) {
    const char first = text.front();
    if (first == '"' || first == '\'') {
      statements.back().tokens.push_back(takeString(text));
    } else if (first == '#') {
      text = text.substr(text.find('\n'));
    } else if (first == '\n' && depth <= 0) {
      text = text.drop_front();
      if (!statements.back().tokens.empty())
        statements.emplace_back();
      statements.back().indent = text.find_first_not_of(" \t");
    } else if ((first == ':' || first == ';') && depth <= 0) {
      text = text.drop_front();
      statements.push_back({statements.back().indent + (first == ':' ? 1 : 0)});
    } else if (llvm::isSpace(first) || first == '\\') {
      text = text.substr(first == '\\' ? 2 : 1);
    } else {
      depth += static_cast<int>(StringRef("([{").contains(first)) -
               static_cast<int>(StringRef(")]}").contains(first));
      const size_t size = std::max<size_t>(text.take_while(isNameCharacter).size(), 1);
      statements.back().tokens.push_back(text.take_front(size));
      text = text.drop_front(size);
    }
  }
  return statements;
}

class ScriptReader {
public:
  explicit ScriptReader(const fs::path &file) : file(file) {
    variables["__file__"] = {file};
    variables["None"] = {""};
    const std::string text = readBuildFile(file);
    // The indent of the outermost block that may not run.
    size_t unsureFrom = SIZE_MAX;
    for (const Statement &statement : statementsOf(text)) {
      tokens = statement.tokens;
      if (peek(1) == "__name__")
        continue;
      if (statement.indent <= unsureFrom)
        unsureFrom = SIZE_MAX;
      if (llvm::is_contained({"if", "elif", "else", "for", "while", "try", "except", "match"},
                             peek()))
        unsureFrom = std::min(unsureFrom, statement.indent);
      readStatement(unsureFrom == SIZE_MAX);
    }
    if (budget.isSpent())
      targets.clear();
  }

  std::vector<BuildTarget> targets;

private:
  StringRef peek(size_t ahead = 0) const { return ahead < tokens.size() ? tokens[ahead] : ""; }
  StringRef take() { return tokens.empty() ? "" : tokens.consume_front(); }
  bool accept(StringRef token) { return peek() == token && !take().empty(); }
  bool isAtString() const { return peek().starts_with("'") || peek().starts_with("\""); }

  void readStatement(bool isSure) {
    if (peek(1) == "=" || (peek(1) == "+" && peek(2) == "=") || peek(1) == "[" ||
        (peek(1) == "." && llvm::is_contained({"append", "extend", "remove"}, peek(2)))) {
      const StringRef name = take();
      const std::string key = accept("[") ? list(0).at("").text : "";
      const StringRef action = accept(".") ? take() : accept("+") ? "extend" : "=";
      Value value = accept("=") || peek() == "(" ? expression(0) : Value();
      if (action == "append")
        value = {unknownPart, true, {value}};
      change(key.empty() ? variables[name] : variables[name].at(key), action,
             isSure ? value : Value());
    }
    while (!tokens.empty()) {
      expression(0);
      take();
    }
  }

  static void change(Value &variable, StringRef action, Value value) {
    value.key = variable.key;
    if (action == "append" || action == "extend")
      variable.extend(value);
    else
      variable = action == "=" ? value : Value{.key = variable.key};
  }

  /// After the opening bracket.
  Value list(unsigned depth) {
    Value result{unknownPart, true};
    while (!tokens.empty() && !StringRef(")]}").contains(peek())) {
      const bool hasKey = peek(1) == "=" || peek(1) == ":";
      const std::string key = hasKey ? take().ltrim("\"'").str() : "";
      if (hasKey)
        take();
      result.items.emplace_back(expression(depth + 1)).key = key;
      accept(",");
    }
    take();
    return result;
  }

  /// Reads up to a comma or a closing bracket.
  Value expression(unsigned depth) {
    if (depth > Budget::deepest)
      tokens = {};
    const auto isAtEnd = [&] { return StringRef(",)]}").contains(peek()); };
    Value value = isAtEnd() ? Value() : term(depth);
    while (!isAtEnd()) {
      const StringRef operation = peek() == "+" || peek() == "/" ? take() : "";
      const Value right = isAtEnd() ? Value() : term(depth);
      if (operation == "+" && (value.isList || right.isList))
        value.extend(right);
      else if (operation.empty())
        value = {};
      else
        value.text += (operation == "/" ? "/" : "") + right.text;
      // A condition or a comprehension: what follows is not to be added either.
      while (operation.empty() && !isAtEnd())
        term(depth);
    }
    return value;
  }

  Value string(bool isFormatted) {
    Value value{""};
    for (StringRef rest = take().drop_front(); !rest.empty();) {
      if (isFormatted && rest.consume_front("{")) {
        value.text += variable(rest.split('}').first).text;
        rest = rest.split('}').second;
      } else {
        rest.consume_front("\\");
        value.text += rest.take_front();
        rest = rest.substr(1);
      }
    }
    return value;
  }

  Value variable(StringRef name) {
    const auto found = variables.find(name);
    return found != variables.end() && !budget.isSpent() && budget.spend(found->second.weight())
               ? found->second
               : Value();
  }

  Value term(unsigned depth) {
    Value value;
    StringRef name;
    if (const bool isFormatted = peek() == "f" && peek(1).find_first_of("\"'") == 0 && accept("f");
        isAtString()) {
      value = string(isFormatted);
    } else if (accept("(")) {
      value = list(depth);
      value = value.items.size() == 1 ? Value(value.items.front()) : value;
    } else if (accept("[") || accept("{")) {
      value = list(depth);
    } else {
      name = take();
      value = !name.empty() && llvm::isDigit(name.front()) ? Value{name.str()} : variable(name);
    }
    for (Value owner;;) {
      if (accept(".")) {
        name = take();
        owner = std::exchange(value, {name == "parent" ? value.text + "/.." : unknownPart});
      } else if (accept("(")) {
        value = call(std::exchange(name, ""), owner, list(depth));
      } else if (accept("[")) {
        list(depth);
        value = {};
      } else {
        return value;
      }
    }
  }

  Value call(StringRef function, const Value &owner, Value arguments) {
    if (function.ends_with("Extension"))
      addExtension(arguments);
    if (arguments.items.empty())
      return function == "resolve" || function == "absolute" ? owner
             : function == "getcwd"                          ? Value{file.parent_path()}
                                                             : Value();
    Value first = arguments.items.front();
    if (llvm::is_contained({"str", "abspath", "realpath", "list", "sorted"}, function))
      return first;
    if (function == "dirname")
      return {first.text + "/.."};
    if (function == "glob")
      return {unknownPart, true, {first}};
    if ((function != "join" || isKnown(owner.text)) && function != "Path")
      return {};
    for (const Value &part : llvm::drop_begin(arguments.items))
      first.text += "/" + part.text;
    return first;
  }

  void addExtension(Value &arguments) {
    BuildTarget &target = targets.emplace_back(BuildTarget{file});
    const bool isPositional = arguments.items.size() > 1 && arguments.items[1].key.empty();
    const Value sources = isPositional ? arguments.items[1] : arguments.at("sources");
    target.isOpen = !sources.isList;
    for (const Value &source : sources.items)
      target.addSource(file.parent_path(), source.text);
    for (const Value &folder : arguments.at("include_dirs").items)
      target.addWords({"-I" + folder.text});
    for (const Value &macro : arguments.at("define_macros").items)
      if (macro.items.size() == 2)
        target.addWords({"-D" + macro.items[0].text + (macro.items[1].text.empty() ? "" : "=") +
                         macro.items[1].text});
    for (const Value &flags : arguments.at("extra_compile_args").items) {
      if (flags.key.empty())
        target.addWords({flags.text});
      for (const Value &flag : flags.items)
        for (const Language language : {CudaLanguage, CxxLanguage, CLanguage})
          if (flags.key == (language == CudaLanguage ? "nvcc" : "cxx"))
            target.words[language].push_back(flag.text);
    }
  }

  fs::path file;
  llvm::ArrayRef<StringRef> tokens;
  llvm::StringMap<Value> variables;
  Budget budget;
};

} // namespace

std::vector<BuildTarget> readSetupScript(const fs::path &file) {
  return ScriptReader(file).targets;
}

} // namespace warplint
