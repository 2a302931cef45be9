#include "frontend/Scopes.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint {

using namespace clang;
using llvm::StringRef;

void Scopes::takeWord(StringRef word) {
  if (head.inAttribute > 0) {
    head.isForDevice = head.isForDevice || word == "device" || word == "global";
  } else if (head.parentheses > 0) {
    return;
  } else if (word == "constexpr") {
    head.isConstexpr = true;
  } else if (word == "struct" || word == "class" || word == "union" || word == "namespace") {
    head.namesScope = true;
    head.hasParameters = false;
  }
}

Scopes::Kind Scopes::kindOfNewBrace() const {
  if (head.isForDevice)
    return Other;
  if (current() != Declarations)
    return current();
  if (head.parentheses > 0 || previous == tok::equal)
    return Other;
  // Device code may call a constexpr function.
  if (head.hasParameters)
    return head.isConstexpr ? Other : HostBody;
  return head.namesScope || previous == tok::string_literal ? Declarations : Other;
}

bool Scopes::isBetweenDeclarations() const {
  return current() == Declarations &&
         (previous == tok::semi || previous == tok::l_brace || previous == tok::r_brace ||
          (previous == tok::colon && !head.hasParameters && !head.namesScope));
}

void Scopes::take(tok::TokenKind kind, StringRef word) {
  // A head goes on after the braces of a member's initializer or a default argument.
  if (previous == tok::r_brace &&
      !llvm::is_contained({tok::comma, tok::l_brace, tok::r_paren, tok::ellipsis}, kind))
    head = {};
  switch (kind) {
  case tok::l_brace:
    open.push_back({kindOfNewBrace(), head});
    head = {};
    break;
  case tok::r_brace:
    if (!open.empty())
      head = open.pop_back_val().head;
    break;
  case tok::semi:
    head = {};
    break;
  case tok::l_paren:
    head.inAttribute += head.inAttribute > 0 || previous == tok::kw___attribute ? 1 : 0;
    if (head.parentheses++ == 0 && !isAfterSpecifier && !head.hasBases)
      head.hasParameters = true;
    break;
  case tok::r_paren:
    head.parentheses -= head.parentheses > 0 ? 1 : 0;
    head.inAttribute -= head.inAttribute > 0 ? 1 : 0;
    break;
  case tok::colon:
    head.hasBases = head.hasBases || (head.namesScope && !head.hasParameters);
    break;
  default:
    takeWord(word);
  }
  isAfterSpecifier = llvm::is_contained(
      {"__attribute__", "__attribute", "__align__", "alignas", "decltype"}, word);
  previous = kind;
}

} // namespace warplint
