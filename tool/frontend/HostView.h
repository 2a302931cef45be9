// What nvcc makes of a host function comes from its host pass, which lacks `__CUDA_ARCH__` and its
// kin. So they are undefined here for as long as such a body is read.
#pragma once

#include "frontend/Scopes.h"

namespace clang {
class IdentifierInfo;
class MacroInfo;
class Preprocessor;
class Token;
} // namespace clang

namespace warplint {

class HostView {
public:
  /// Takes every token that the parser reads, after `scopes` has.
  void follow(const Scopes &scopes, const clang::Token &token, clang::Preprocessor &preprocessor);

private:
  llvm::SmallVector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>> hidden;
};

} // namespace warplint
