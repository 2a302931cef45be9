// What the program's own code may change when it runs where the walk does not go, read off its
// syntax: a callback that a library is given, a function that is not entered.
#pragma once

#include "engine/evaluate/walk/Program.h"

namespace warplint {

struct SideEffects {
  using Variables = llvm::SmallSetVector<const clang::VarDecl *, 4>;
  /// Those that it names other than to read them.
  Variables changed;
  /// Pointers that it reads, and may write through.
  Variables followed;
  bool writesThroughPointers = false;
  /// It calls code of the program's that has no body here.
  bool runsUnseenCode = false;

  /// Of the code alone, without what it calls.
  void add(const clang::Stmt *code);
};

class SideEffectIndex {
public:
  explicit SideEffectIndex(Program &program) : program(program) {}

  /// With all that it calls.
  const SideEffects &of(const clang::FunctionDecl &function);
  /// The constructors, destructors and assignments of the program's that a library function may
  /// run, going by its template arguments and those of its class.
  llvm::ArrayRef<const clang::FunctionDecl *> specialMembersUnder(const clang::NamedDecl &library);

private:
  Program &program;
  std::map<const clang::FunctionDecl *, SideEffects> sideEffects;
  std::map<const clang::NamedDecl *, std::vector<const clang::FunctionDecl *>> specialMembers;
};

} // namespace warplint
