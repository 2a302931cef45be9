// Tells from tokens alone what kind of braces they are in. Sema cannot: it enters a function one
// token late, and a member function only at the end of its class.
#pragma once

#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace warplint {

class Scopes {
public:
  enum Kind : uint8_t {
    /// The file, a namespace or a class that is in no function.
    Declarations,
    /// The body of a function that only the host runs.
    HostBody,
    /// Code that the device may run, and whatever is in doubt.
    Other
  };

  /// `word` is the text of an identifier or a keyword.
  void take(clang::tok::TokenKind kind, llvm::StringRef word);
  /// The declaration that is being read is for the device, though it may not say so.
  void markDevice() { head.isForDevice = true; }

  Kind current() const { return open.empty() ? Declarations : open.back().kind; }
  bool isBetweenDeclarations() const;

private:
  /// What has been read of a declaration or a statement.
  struct Head {
    bool isForDevice = false;
    bool isConstexpr = false;
    bool hasParameters = false;
    /// It has a word such as `struct` or `namespace`.
    bool namesScope = false;
    bool hasBases = false;
    unsigned parentheses = 0;
    /// How many of those are an attribute's or inside one.
    unsigned inAttribute = 0;
  };
  struct Brace {
    Kind kind;
    Head head;
  };

  void takeWord(llvm::StringRef word);
  Kind kindOfNewBrace() const;

  llvm::SmallVector<Brace> open;
  Head head;
  clang::tok::TokenKind previous = clang::tok::semi;
  /// The last token was a word whose parentheses hold no parameters.
  bool isAfterSpecifier = false;
};

} // namespace warplint
