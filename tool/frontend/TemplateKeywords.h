// In device code nvcc calls a member template of a dependent type without the word `template`.
// Clang reads comparisons there, so the word is put in.
#pragma once

#include <llvm/ADT/StringSet.h>

namespace clang {
class CXXRecordDecl;
class Sema;
class Token;
} // namespace clang

namespace warplint {

class TemplateKeywords {
public:
  void noteClass(const clang::CXXRecordDecl &record);
  /// Takes every token that the parser reads in a function's body.
  void watch(const clang::Token &token, clang::Sema &sema) const;

private:
  llvm::StringSet<> memberTemplates;
};

} // namespace warplint
