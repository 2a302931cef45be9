// Questions about one node of the syntax tree.
#pragma once

#include "cuda/Api.h"
#include "engine/lower/Clang.h"

namespace warplint {

bool isKernel(const clang::FunctionDecl &function);
bool isDeviceOnly(const clang::FunctionDecl &function);
bool mayThrow(const clang::FunctionDecl &function);
/// The template that a function was instantiated from, or else the function's own definition.
const clang::FunctionDecl &asWritten(const clang::FunctionDecl &function);
/// With its scopes and its template arguments.
std::string fullNameOf(const clang::NamedDecl &declaration);
StatusKind statusKindOf(clang::QualType type);
/// Without template arguments. Empty for a function that is no member.
llvm::StringRef ownerOf(const clang::FunctionDecl &function);
/// Null unless the type is a class whose definition parsed.
const clang::CXXRecordDecl *definedClass(clang::QualType type);
/// The variable that an lvalue is, or is a member or element of.
const clang::DeclRefExpr *baseVariable(const clang::Expr *expression);
/// What an assignment, increment or decrement changes; null for other code.
const clang::Expr *assignedPlace(const clang::Stmt &code);
void forEachPart(const clang::Stmt *statement, llvm::function_ref<void(const clang::Stmt &)> visit);
/// Its body and a constructor's initialisers.
void forEachPartOf(const clang::FunctionDecl &function,
                   llvm::function_ref<void(const clang::Stmt &)> visit);
const clang::FunctionDecl *destructorOf(clang::QualType type);
const clang::FunctionDecl *functionNamedBy(const clang::Stmt &part);
/// The outermost function definitions as they are written.
std::vector<const clang::FunctionDecl *>
writtenFunctions(llvm::ArrayRef<clang::Decl *> declarations);

} // namespace warplint
