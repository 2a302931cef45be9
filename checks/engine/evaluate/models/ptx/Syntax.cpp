#include "engine/evaluate/models/ptx/Syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace warplint::ptx {
namespace {

using llvm::StringRef;

constexpr unsigned deepestOperand = 8;

class Parser {
public:
  explicit Parser(StringRef code) : rest(code) {}

  std::vector<Operation> run() {
    while (skipSpace(), !rest.empty()) {
      if (take("{") || take("%{")) {
        scopes.push_back({current});
        current = scopes.size() - 1;
      } else if (take("}") || take("%}")) {
        // Braces may open in one `asm` statement and close in another.
        current = scopes[current].outer;
      } else if (!take(";")) {
        statement();
      }
    }
    for (const auto &[operation, scope] : llvm::zip(operations, scopesOfOperations))
      if (operation.instruction == Instruction::Branch && !operation.operands.empty())
        operation.target = labelOf(operation.operands[0].name, scope);
    return std::move(operations);
  }

private:
  struct Scope {
    size_t outer = 0;
    /// A name that ends in `<` declares itself with any number.
    std::vector<std::string> registers;
    std::map<std::string, size_t> labels;
  };

  void skipSpace() {
    for (rest = rest.ltrim(); rest.starts_with("//") || rest.starts_with("/*"); rest = rest.ltrim())
      rest = rest.drop_front(2).split(rest.starts_with("//") ? "\n" : "*/").second;
  }

  bool take(StringRef text) {
    skipSpace();
    return rest.consume_front(text);
  }

  StringRef word() {
    skipSpace();
    size_t length = 0;
    while (length < rest.size()) {
      const StringRef next = rest.drop_front(length);
      if (next.starts_with("::") || next.starts_with("%="))
        length += 2;
      else if (llvm::isAlnum(next[0]) || StringRef("_$.").contains(next[0]) ||
               (next[0] == '%' && !next.starts_with("%{") && !next.starts_with("%}")))
        ++length;
      else
        break;
    }
    const StringRef found = rest.take_front(length);
    rest = rest.drop_front(length);
    return found;
  }

  /// The dialect has turned the `%` of a name into `_`, since Clang takes it for an operand.
  static std::string nameOf(StringRef word) { return word.ltrim("%_").str(); }

  void statement() {
    Operation operation;
    if (take("@"))
      operation.guard = primary(0);
    const StringRef first = word();
    if (!first.empty() && take(":")) {
      scopes[current].labels[nameOf(first)] = operations.size();
      return;
    }
    if (first.starts_with("."))
      return declaration();
    operation.opcode = first.empty() ? rest.take_front().str() : first.str();
    operation.instruction = findInstruction(first);
    if (skipSpace(); !rest.starts_with(";") && !rest.starts_with("}"))
      operation.operands = list(0);
    if (skipSpace(); first.empty() || !(rest.empty() || StringRef(";}").contains(rest[0]))) {
      operation.instruction = Instruction::Unlisted;
      rest = rest.split(';').second;
    }
    operations.push_back(std::move(operation));
    scopesOfOperations.push_back(current);
  }

  void declaration() {
    while (skipSpace(), !rest.empty() && !take(";")) {
      const StringRef name = word();
      if (name.empty())
        rest = rest.drop_front();
      else if (!name.starts_with(".") && !llvm::isDigit(name[0]))
        scopes[current].registers.push_back(nameOf(name) + (take("<") ? "<" : ""));
    }
  }

  std::vector<Operand> list(unsigned depth) {
    std::vector<Operand> operands{operand(depth)};
    while (take(","))
      operands.push_back(operand(depth));
    return operands;
  }

  Operand operand(unsigned depth) {
    Operand first = primary(depth);
    if (take("|"))
      return {.kind = Operand::Pair, .parts = {std::move(first), primary(depth)}};
    Operand sum{.kind = Operand::Sum, .parts = {std::move(first)}};
    while (take("+") || rest.starts_with("-"))
      sum.parts.push_back(primary(depth));
    if (rest.empty() || !StringRef("*/<>&^(").contains(rest[0]))
      return sum.parts.size() == 1 ? std::move(sum.parts[0]) : std::move(sum);
    rest = rest.drop_until([](char letter) { return StringRef(",;]}").contains(letter); });
    return {};
  }

  Operand primary(unsigned depth) {
    Operand found;
    found.isNegated = take("!") || take("-");
    const bool isAddress = depth < deepestOperand && take("[");
    if (isAddress || (depth < deepestOperand && (take("{") || take("%{")))) {
      found.parts = list(depth + 1);
      if (isAddress ? take("]") : take("}") || take("%}"))
        found.kind = isAddress ? Operand::Address : Operand::Vector;
      return found;
    }
    const StringRef text = word();
    uint64_t number = 0;
    if (text.empty())
      return found;
    if (llvm::isDigit(text[0])) {
      found.kind = text.rtrim('U').getAsInteger(0, number) ? Operand::Other : Operand::Integer;
      found.number = static_cast<int64_t>(number);
    } else if (text[0] == '%' && !text.drop_front().getAsInteger(10, found.number)) {
      found.kind = Operand::Numbered;
    } else {
      found.kind = Operand::Name;
      found.name = nameOf(text);
      found.number = scopeOf(found.name);
    }
    return found;
  }

  int64_t scopeOf(StringRef name) const {
    const std::string family = name.rtrim("0123456789").str() + "<";
    for (size_t scope = current;; scope = scopes[scope].outer) {
      const std::vector<std::string> &declared = scopes[scope].registers;
      if (llvm::is_contained(declared, name) || llvm::is_contained(declared, family))
        return static_cast<int64_t>(scope);
      if (scope == 0)
        return -1;
    }
  }

  std::optional<size_t> labelOf(const std::string &name, size_t scope) const {
    for (;; scope = scopes[scope].outer) {
      if (const auto found = scopes[scope].labels.find(name); found != scopes[scope].labels.end())
        return found->second;
      if (scope == 0)
        return std::nullopt;
    }
  }

  StringRef rest;
  std::vector<Scope> scopes{Scope{}};
  size_t current = 0;
  std::vector<Operation> operations;
  std::vector<size_t> scopesOfOperations;
};

} // namespace

bool Operation::has(StringRef part) const {
  return llvm::is_contained(llvm::split(opcode, '.'), part);
}

std::vector<Operation> parse(StringRef code) { return Parser(code).run(); }

} // namespace warplint::ptx
