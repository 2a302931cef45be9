// Lists of check names and globs, as the command line, the configuration and NOLINT have them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>

namespace warplint {

using CheckSet = std::set<std::string, std::less<>>;

struct CheckCatalogue {
  CheckSet all;
  CheckSet defaults;

  CheckSet matching(llvm::StringRef glob) const;
  /// "unknown check 'x'; did you mean 'y'?" for the first item that matches nothing, or empty.
  std::string problemIn(llvm::ArrayRef<std::string> items) const;
  /// In order, each item adds the checks that it matches, or with a leading `-` removes them.
  CheckSet change(CheckSet checks, llvm::ArrayRef<std::string> items) const;
  /// As change(), but a list that begins by adding starts from nothing.
  CheckSet select(const CheckSet &checks, llvm::ArrayRef<std::string> items) const;
};

/// At commas and white space.
std::vector<std::string> splitList(llvm::StringRef list);

/// "; did you mean 'x'?", or empty if no word is close.
std::string suggestion(llvm::StringRef word, const CheckSet &known);

} // namespace warplint
