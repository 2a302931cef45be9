#include "project/Scan.h"

#include "cuda/Api.h"
#include "project/Includes.h"
#include "project/Tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

namespace warplint {
namespace {

using llvm::StringRef;
using Tokens = llvm::ArrayRef<RawToken>;

/// Hash tables reserve the highest values.
Name nameOf(const RawToken &word) { return llvm::xxh3_64bits(word.text) >> 1; }

StringRef textAt(Tokens tokens, size_t index) {
  return index < tokens.size() ? tokens[index].text : "";
}

bool has(Tokens tokens, std::initializer_list<StringRef> words) {
  return llvm::any_of(tokens,
                      [&](const RawToken &one) { return llvm::is_contained(words, one.text); });
}

template <typename Names> void sortUnique(Names &names) {
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
}

/// A declaration up to its initialiser or its bases, less its template parameters and all that is
/// inside brackets. The round and square ones leave their opening.
std::vector<RawToken> outlineOf(Tokens head) {
  std::vector<RawToken> outline;
  int brackets = 0;
  int angles = 0;
  for (const RawToken &token : head) {
    const StringRef text = token.text;
    const bool isOperator = llvm::any_of(
        Tokens(outline).take_back(2), [](const RawToken &one) { return one.text == "operator"; });
    angles += text == "<" && brackets == 0 && !isOperator ? 1 : 0;
    if (brackets == 0 && angles == 0) {
      outline.push_back(token);
      if (text == ":" || (text == "=" && !isOperator))
        break;
    }
    if (text == "(" || text == "[")
      ++brackets;
    else if (text == ")" || text == "]")
      brackets = std::max(brackets - 1, 0);
    else if (text == ">" && brackets == 0)
      angles = std::max(angles - 1, 0);
  }
  return outline;
}

/// Whether the word at `index` of an outline may be what the declaration declares.
bool isDeclarator(Tokens outline, size_t index) {
  return outline[index].isName() &&
         llvm::is_contained({"(", "[", "=", ",", ""}, textAt(outline, index + 1));
}

std::vector<Name> namesIn(Tokens tokens) {
  std::vector<Name> names;
  for (const RawToken &token : tokens)
    if (token.isName())
      names.push_back(nameOf(token));
  return names;
}

/// Goes into namespaces and `extern "C"`. A body begins with its brace.
void forEachDeclaration(Tokens code, llvm::function_ref<void(Tokens head, Tokens body)> visit) {
  while (!code.empty()) {
    const Tokens head = code.take_until(
        [](const RawToken &one) { return llvm::is_contained({";", "{", "}"}, one.text); });
    code = code.drop_front(head.size());
    const bool opensScope = has(head, {"namespace"}) || textAt(head.take_back(), 0) == "\"";
    Tokens body;
    if (textAt(code, 0) == "{" && !opensScope)
      body = code.take_until([depth = code.front().depth](const RawToken &one) {
        return one.text == "}" && one.depth <= depth;
      });
    code = code.drop_front(std::min(body.size() + 1, code.size()));
    if (!head.empty() || !body.empty())
      visit(head, body);
  }
}

class Scanner {
public:
  FileScan scan;

  void addMacro(Tokens macro) {
    Definition &definition = scan.definitions.emplace_back();
    definition.names = {nameOf(macro.front())};
    addMentions(definition, macro.drop_front());
    const auto listAt = [&](size_t index) {
      return macro.drop_front(index).take_until(
          [](const RawToken &one) { return one.text == ")"; });
    };
    const bool hasParameters =
        textAt(macro, 1) == "(" && macro[0].text.end() == macro[1].text.begin();
    const std::vector<Name> parameters = namesIn(hasParameters ? listAt(1) : Tokens());
    // It does not use its parameters' namesakes, nor a function by defining it.
    std::vector<Name> unused = parameters;
    for (const auto &[index, token] : llvm::enumerate(macro)) {
      if (index == 0 || !token.isName() || llvm::is_contained(parameters, nameOf(token)) ||
          !llvm::is_contained({"(", "<"}, textAt(macro, index + 1)))
        continue;
      definition.spelled.push_back(nameOf(token));
      if (textAt(macro, index + 1) == "(" &&
          textAt(macro, index + listAt(index).size() + 1) == "{" &&
          !has(listAt(index).drop_front(2), {"("}))
        unused.push_back(nameOf(token));
    }
    llvm::erase_if(definition.mentions,
                   [&](Name name) { return llvm::is_contained(unused, name); });
    llvm::append_range(scan.declared, definition.spelled);
  }

  void addCode(Tokens code) {
    forEachDeclaration(code, [&](Tokens head, Tokens body) {
      if (has(head, {"namespace"}))
        llvm::append_range(scan.declared, namesIn(head));
      else
        addDeclaration(head, body);
    });
  }

private:
  static void addMentions(Definition &definition, Tokens tokens) {
    definition.tokens += tokens.size();
    for (const auto &[index, token] : llvm::enumerate(tokens)) {
      if (token.isName())
        definition.mentions.push_back(nameOf(token));
      definition.frees |= token.text.starts_with("cudaFree") || token.text.starts_with("cuMemFree");
      definition.usesCuda |=
          token.text == "<<<" || token.text == "__global__" ||
          (token.text.size() > 2 && textAt(tokens, index + 1) == "(" && hasCudaPrefix(token.text));
    }
    sortUnique(definition.mentions);
  }

  void addClass(Definition &definition, Tokens outline, Tokens body) {
    definition.isClass = true;
    llvm::append_range(definition.names, namesIn(outline));
    llvm::append_range(scan.declared, definition.names);
    for (const auto &[index, token] : llvm::enumerate(body))
      if (token.depth == body.front().depth + 1 && token.isName() && body[index - 1].text != "=" &&
          llvm::is_contained({"(", ";", "[", "{", ":"}, textAt(body, index + 1)))
        scan.declared.push_back(nameOf(token));
    forEachDeclaration(body.drop_front(),
                       [&](Tokens head, Tokens inner) { addMember(definition, head, inner); });
  }

  void addMember(Definition &owner, Tokens head, Tokens body) {
    while (textAt(head, 1) == ":" && has(head.front(), {"public", "protected", "private"}))
      head = head.drop_front(2);
    const std::vector<RawToken> outline = outlineOf(head);
    Definition method;
    addDeclarators(method, outline);
    const bool isCalledByName = has(outline, {"("}) && outline.back().text != "=" &&
                                method.names.size() == 1 &&
                                !has(outline, {"operator", "virtual", "override", "final"}) &&
                                !llvm::is_contained(owner.names, method.names.front());
    if (body.empty() && (isCalledByName || has(outline, {"friend"})))
      return;
    Definition &user = isCalledByName ? method : owner;
    addMentions(user, head);
    addMentions(user, body);
    if (!isCalledByName)
      return;
    method.signature = namesIn(head);
    scan.definitions.push_back(std::move(method));
  }

  static void addDeclarators(Definition &definition, Tokens outline) {
    for (const auto &[index, token] : llvm::enumerate(outline)) {
      if (isDeclarator(outline, index))
        definition.names.push_back(nameOf(token));
      const StringRef member = textAt(outline, index + 2);
      if (textAt(outline, index + 1) == "::" &&
          (member == "~" || member == "operator" ||
           (!member.empty() && isDeclarator(outline, index + 2))))
        definition.names.push_back(definition.scope = nameOf(token));
    }
  }

  void addDeclaration(Tokens head, Tokens body) {
    // Braces in a constructor's initialisers, or a function's handlers, cut it in pieces.
    if ((head.empty() || has(head.front(), {",", "catch"})) && !scan.definitions.empty())
      return addMentions(scan.definitions.back(), {head.data(), head.size() + body.size()});
    const std::vector<RawToken> outline = outlineOf(head);
    const StringRef last = textAt(Tokens(outline).take_back(), 0);
    const bool isFunction = has(outline, {"("}) && last != "=";
    const bool isClass = has(outline, {"class", "struct", "union", "enum"}) && last != "(" &&
                         last != "=" && !has(outline, {"const"}) && !body.empty();
    const bool isInstance = textAt(head, 0) == "template" && textAt(head, 1) != "<";
    const bool mayBeMacro = textAt(outline, 1) == "(" && head.size() > 1 && head[1].text == "(";
    Definition definition;
    if (isClass)
      addClass(definition, outline, body);
    else
      addDeclarators(definition, outline);
    if (body.empty() && !isInstance && !mayBeMacro && !has(outline, {"typedef"}) &&
        (isFunction || (has(outline, {"extern"}) && last != "=")))
      return llvm::append_range(scan.declared, definition.names);
    addMentions(definition, head);
    // A function does not call its namesakes in other files by being defined.
    if (isFunction && !body.empty() && !mayBeMacro)
      llvm::erase_if(definition.mentions, [&](Name name) {
        return name != definition.scope && llvm::is_contained(definition.names, name);
      });
    if (!isClass)
      addMentions(definition, body);
    if (isFunction && !isClass && !mayBeMacro)
      definition.signature = namesIn(head);
    definition.hasOneParameter = !definition.signature.empty() && !has(head, {","});
    if (mayBeMacro && body.empty())
      for (const RawToken &token : head)
        // An argument in capitals is a constant, and not what the macro defines.
        if (token.isName() && token.text != token.text.upper())
          definition.names.push_back(nameOf(token));
    definition.isShared = !isClass && !has(outline, {"static", "typedef", "using"});
    scan.definesMain |= isFunction && has(outline, {"main"});
    scan.needsCudaCompiler |= !body.empty() && (has(head, {"__global__"}) || has(body, {"<<<"}));
    sortUnique(definition.names);
    scan.definitions.push_back(std::move(definition));
  }
};

} // namespace

FileScan scanSource(const std::string &text) {
  const TokenizedFile file = tokenize(text);
  Scanner scanner;
  scanner.addCode(file.code);
  for (const std::vector<RawToken> &macro : file.macros)
    scanner.addMacro(macro);
  FileScan &scan = scanner.scan;
  for (const StringRef name : includesIn(text))
    if (!name.empty())
      scan.includes.push_back(name.str());
  scan.needsCudaCompiler &=
      !StringRef(text).contains("__CUDACC__") && !StringRef(text).contains("__NVCC__");
  scan.use = text.empty() ? std::nullopt : std::optional(cudaUseIn(text));
  sortUnique(scan.declared);
  return std::move(scan);
}

} // namespace warplint
