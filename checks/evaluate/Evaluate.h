// The one walk from Clang's tree to a trace.
#pragma once

#include "trace/Trace.h"

#include <clang/Basic/SourceLocation.h>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace warplint {

/// The annotation that the front end's `__managed__` leaves on a variable.
inline constexpr std::string_view managedAnnotation = "warplint.managed";

/// Walks the main file into `trace`, whose architecture must be set. `errors` are the places that
/// did not parse: Clang may have dropped a statement there, so nothing is claimed to be missing.
/// `guessed` are the functions that were instantiated with guessed template arguments.
void evaluate(clang::ASTContext &context, llvm::ArrayRef<clang::SourceLocation> errors,
              llvm::ArrayRef<const clang::FunctionDecl *> guessed, Trace &trace);

/// Adds a place in the source to the trace.
SiteId addSite(const clang::ASTContext &context, clang::SourceRange range, Trace &trace);

/// Whether the walk enters this library function. The bodies of the others need not be parsed.
bool entersLibraryFunction(const clang::FunctionDecl &function);

} // namespace warplint
