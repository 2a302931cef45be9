#include "repair/Checkers.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint {

using namespace clang;

namespace {

bool isInName(char one) { return llvm::isAlnum(one) || one == '_'; }

/// "cublas" for `cublasSgemm`.
StringRef libraryOf(StringRef api) { return api.take_while(llvm::isLower); }

/// The library whose status type or success value a word is; empty for any other word.
std::string libraryMentionedBy(StringRef word) {
  if (word == "CUresult" || word == "CUDA_SUCCESS")
    return "cu";
  if (word.ends_with("_SUCCESS") && !word.starts_with("EXIT"))
    return word.split('_').first.lower();
  word.consume_back("_t");
  const bool isStatus =
      word.ends_with("Success") || statusKindOf(std::string_view(word)) != StatusKind::None;
  return isStatus ? libraryOf(word).str() : "";
}

} // namespace

Checkers::Checkers(Outline &outline, Preprocessor &preprocessor, const Trace &trace)
    : outline(outline), preprocessor(preprocessor) {
  llvm::DenseSet<SiteId> seenSites;
  for (const Walk &walk : trace.walks)
    for (const Status &status : walk.all<Status>())
      if (status.isUsed && !walk.isDevice() && seenSites.insert(status.site).second)
        addUse(trace.sites[status.site], status.function);
  addDefinitions();
  for (const ProjectFunction &function : trace.projectFunctions)
    if (function.kind == ProjectFunction::ChecksErrors)
      candidates[function.name].isConfigured = true;
  for (auto &[name, candidate] : candidates) {
    llvm::StringSet<> seen;
    study(name, candidate, seen);
    if (candidate.isConfigured && candidate.libraries.empty())
      candidate.libraries.insert("cuda");
    // A macro that makes a call of its own takes a message or a size, not a status.
    const bool callsCuda = llvm::any_of(seen.keys(), [](StringRef word) {
      return findApiCall(word) != nullptr && word != "cudaDeviceReset";
    });
    if (callsCuda && candidate.uses == 0 && !candidate.isConfigured)
      candidate.libraries.clear();
  }
}

/// Learns from a statement that reads `NAME(call);`.
void Checkers::addUse(const Site &call, StringRef api) {
  const Spot spot = call.macro.empty() ? outline.find(call.location) : Spot();
  if (spot.path.empty())
    return;
  const StringRef text = outline.sources.getBufferData(
      outline.sources.getFileID(outline.sources.getExpansionLoc(spot.path.back()->getBeginLoc())));
  StringRef before = text.take_front(call.offset).rtrim();
  StringRef after = text.substr(call.endOffset).ltrim();
  if (!before.consume_back("(") || !after.consume_front(")") || !after.ltrim().starts_with(";"))
    return;
  before = before.rtrim();
  const StringRef name =
      before.take_back(llvm::find_if_not(llvm::reverse(before), isInName) - before.rbegin());
  const StringRef lead = before.drop_back(name.size()).rtrim(" \t");
  if (name.empty() || name.contains_insensitive("assert") ||
      (!lead.empty() && !StringRef("\r\n;{})").contains(lead.back())))
    return;
  Candidate &candidate = candidates[name.str()];
  candidate.libraries.insert(libraryOf(api));
  candidate.users.insert(spot.function);
  ++candidate.uses;
}

/// The main file's own macros count even if nothing uses them yet.
void Checkers::addDefinitions() {
  const SourceManager &sources = outline.sources;
  SmallVector<StringRef> lines;
  llvm::SplitString(sources.getBufferData(sources.getMainFileID()), lines, "\r\n");
  for (StringRef line : lines) {
    line = line.ltrim();
    if (!line.consume_front("#") || !line.ltrim().starts_with("define"))
      continue;
    line = line.ltrim().drop_while(isInName).ltrim();
    if (line.drop_while(isInName).starts_with("("))
      candidates.try_emplace(line.take_while(isInName).str());
  }
}

const FunctionDecl *Checkers::functionNamed(StringRef name) const {
  for (const NamedDecl *found :
       outline.context.getTranslationUnitDecl()->lookup(preprocessor.getIdentifierInfo(name)))
    if (const FunctionDecl *function = found->getAsFunction())
      return function;
  return nullptr;
}

void Checkers::study(StringRef name, Candidate &candidate, llvm::StringSet<> &seen) const {
  if (!seen.insert(name).second)
    return;
  if (const std::string library = libraryMentionedBy(name); !library.empty() && candidate.uses == 0)
    candidate.libraries.insert(library);
  candidate.jumps =
      candidate.jumps || llvm::is_contained({"return", "goto", "break", "continue"}, name);
  const FunctionDecl *function = functionNamed(name);
  if (const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name))) {
    for (const Token &token : macro->tokens())
      if (!token.isLiteral() && token.getIdentifierInfo() != nullptr)
        study(token.getIdentifierInfo()->getName(), candidate, seen);
  } else if (function != nullptr && function->getNumParams() > 0) {
    if (const QualType type = function->getParamDecl(0)->getType();
        statusKindOf(type) != StatusKind::None)
      study(type.getUnqualifiedType().getAsString(), candidate, seen);
  }
}

bool Checkers::takesOneArgumentAt(StringRef name, SourceLocation place) const {
  const SourceManager &sources = outline.sources;
  if (const MacroInfo *macro =
          preprocessor.getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(name), place)
              .getMacroInfo()) {
    return macro->getNumParams() == 1 && !sources.isInSystemHeader(macro->getDefinitionLoc());
  }
  const FunctionDecl *function = functionNamed(name);
  return function != nullptr && function->getNumParams() > 0 &&
         function->getMinRequiredArguments() <= 1 &&
         sources.isBeforeInTranslationUnit(function->getFirstDecl()->getLocation(), place) &&
         !sources.isInSystemHeader(function->getLocation());
}

std::string Checkers::find(const Spot &spot, StringRef api) {
  const SourceLocation place = outline.sources.getExpansionLoc(spot.path.back()->getBeginLoc());
  const auto rank = [&](const Candidate &one) {
    return std::tuple(one.isConfigured, one.users.contains(spot.function), one.uses);
  };
  const std::pair<const std::string, Candidate> *best = nullptr;
  for (const auto &entry : candidates) {
    const auto &[name, candidate] = entry;
    // One that returns or jumps is known to compile only in a function that has it already.
    if (candidate.libraries.contains(libraryOf(api)) &&
        (!candidate.jumps || candidate.users.contains(spot.function)) &&
        takesOneArgumentAt(name, place) && spot.function->getNameAsString() != name &&
        (best == nullptr || rank(candidate) > rank(best->second)))
      best = &entry;
  }
  return best != nullptr ? best->first : "";
}

} // namespace warplint
