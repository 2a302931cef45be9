// Between findings' places and the protocol's URIs and ranges.
#pragma once

#include "report/SourceLines.h"

#include <llvm/Support/JSON.h>

namespace warplint {

/// The real path; empty for a URI that is no file's.
std::string pathOfUri(llvm::StringRef uri);

/// Holds each file's text as it was when first asked about.
class Positions {
public:
  explicit Positions(CodeUnit unit) : unit(unit) {}

  SourceLines sources;

  llvm::json::Value rangeOf(const Location &at);
  /// A line and a column as findings count them.
  std::pair<unsigned, unsigned> read(const std::string &file, const llvm::json::Object *position);

private:
  CodeUnit unit;
};

} // namespace warplint
