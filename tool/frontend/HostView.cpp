#include "frontend/HostView.h"

#include "frontend/Preprocessing.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

using namespace clang;

std::vector<std::string> deviceMacrosOf(const Preprocessor &preprocessor) {
  const StringRef number =
      StringRef(preprocessor.getTargetInfo().getTargetOpts().CPU).drop_front(3);
  return {"__CUDA_ARCH__", "__CUDA_ARCH_SPECIFIC__", "__CUDA_ARCH_FAMILY_SPECIFIC__",
          llvm::formatv("__CUDA_ARCH_FEAT_SM{0}_ALL", number)};
}

} // namespace

void HostView::follow(const Scopes &scopes, const Token &token, Preprocessor &preprocessor) {
  const bool isHost = scopes.current() == Scopes::HostBody && token.isNot(tok::eof);
  if (isHost != hidden.empty() || !token.isOneOf(tok::l_brace, tok::r_brace, tok::eof))
    return;
  const SourceManager &sources = preprocessor.getSourceManager();
  const SourceLocation place = sources.getExpansionLoc(token.getLocation());
  for (const auto &[name, macro] : std::exchange(hidden, {}))
    preprocessor.appendDefMacroDirective(name, macro, place);
  // Libraries have decided at their top, by the device's macros, what to declare.
  if (!isHost || sources.isInSystemHeader(place))
    return;
  for (const std::string &text : deviceMacrosOf(preprocessor)) {
    IdentifierInfo *name = preprocessor.getIdentifierInfo(text);
    if (MacroInfo *macro = preprocessor.getMacroInfo(name)) {
      hidden.emplace_back(name, macro);
      undefine(*name, place, preprocessor);
    }
  }
}

} // namespace warplint
