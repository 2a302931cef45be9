// nvcc lets a member's definition omit the `__device__` or `__host__` of its declaration. Clang
// overloads on them, so it finds no such member and drops the definition. While the head of a
// definition is parsed, the declarations that it may mean are given the attributes that it spells.
#pragma once

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/StringMap.h>

namespace clang {
class Sema;
class Token;
} // namespace clang

namespace warplint {

class MemberTargets {
public:
  void noteClass(const clang::CXXRecordDecl &record);
  /// Takes every token that the parser reads.
  void watch(const clang::Token &token, clang::Sema &sema);

private:
  struct Targets {
    bool host = false;
    bool device = false;
  };

  static void setTargets(clang::FunctionDecl &function, Targets targets);
  void disguise(llvm::StringRef name);
  void restore();

  /// Device members that their class does not define, by name.
  llvm::StringMap<llvm::SmallVector<clang::FunctionDecl *, 1>> undefined;
  std::vector<std::pair<clang::FunctionDecl *, Targets>> disguised;
  /// What the current declaration has spelled so far.
  Targets spelled;
  bool isAfterScope = false;
  bool isAfterHead = false;
};

} // namespace warplint
