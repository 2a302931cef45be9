// nvcc lets a function's definition omit the `__device__` or `__host__` of its declaration. Clang
// overloads on them, so it finds no such member, or a clash, and drops the definition. While the
// head of a definition is parsed, the declarations that it may mean get the attributes it spells.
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
  /// Whether the head that is being read may define a device function.
  bool isInDeviceHead() const { return !disguised.empty(); }

private:
  struct Targets {
    bool host = false;
    bool device = false;
  };

  static void setTargets(clang::FunctionDecl &function, Targets targets);
  static Targets targetsOf(const clang::FunctionDecl &function);
  void disguise(clang::FunctionDecl &function);
  void disguiseFreeFunctions(const clang::IdentifierInfo &name, clang::Sema &sema);
  void restore();

  /// Device members that their class does not define, by name.
  llvm::StringMap<llvm::SmallVector<clang::FunctionDecl *, 1>> undefined;
  std::vector<std::pair<clang::FunctionDecl *, Targets>> disguised;
  /// What the current declaration has spelled so far.
  Targets spelled;
  const clang::IdentifierInfo *previousWord = nullptr;
  bool isAfterScope = false;
  bool isAfterHead = false;
};

} // namespace warplint
