#include "run/PartCache.h"

#include "finding/Report.h"
#include "project/Source.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

using llvm::StringRef;

enum Piece : uint8_t { InputsPiece, LookupsPiece, ResultPiece, ModulePiece, PieceCount };

void addFunctions(std::vector<std::string> &words, const Unit &unit) {
  for (const ProjectFunction &function : unit.configuration->functions)
    words.push_back(llvm::formatv("{0} {1} {2} {3}", static_cast<int>(function.kind), function.name,
                                  nameOf(function.space), function.releasedBy));
}

} // namespace

std::string hashOfSource(const std::string &path) {
  const std::optional<std::string> bytes = llvm::expectedToOptional(readBytes(path));
  return bytes ? hashOfBytes(*bytes) : "";
}

std::string parseKeyOf(const Part &part) {
  const Unit &unit = *part.unit;
  std::vector<std::string> words{unit.path,
                                 part.architecture->fingerprint(),
                                 unit.realPath,
                                 hashOfSource(unit.path),
                                 unit.headers->root,
                                 unit.toolkit ? unit.toolkit->includeFolder.native() : "",
                                 unit.isPlainCxx ? "host" : "CUDA"};
  for (const std::vector<std::string> &list :
       {unit.flags.arguments, unit.flags.codeFlags, unit.flags.problems, unit.remarks})
    words.push_back(llvm::join(list, "\n"));
  addFunctions(words, unit);
  return Store::keyOf(words);
}

std::string analysisKeyOf(const Part &part, const LintOptions &options) {
  const Unit &unit = *part.unit;
  std::vector<std::string> words{
      unit.path, part.architecture->fingerprint(), llvm::join(unit.checks, "\n"),
      llvm::formatv("{0}{1}{2}{3}", unit.flags.hasPerThreadDefaultStream(), options.isForEditor,
                    options.keepsVerdicts, options.describesKernels)};
  words.push_back(
      std::to_string(options.largestInput.value_or(unit.configuration->largestInput.value_or(0))));
  for (const std::optional<Extent> &extent : {options.assumed.block, options.assumed.grid})
    words.push_back(
        extent ? llvm::formatv("{0}", llvm::make_range(extent->begin(), extent->end())).str() : "");
  addFunctions(words, unit);
  return Store::keyOf(words);
}

bool storeParse(const Store &store, StringRef key, const ParseInputs &inputs, StringRef result,
                StringRef module) {
  std::string asked;
  for (const auto &[name, folder] : inputs.lookups)
    asked += llvm::join_items('\0', name, folder, "");
  return store.put(Store::Shelf::Results, key, {inputs.files.serialize(), asked, result, module});
}

bool mapModule(const Store &store, StringRef key, StoredParse &parse) {
  const std::optional<Store::Entry> entry = store.get(Store::Shelf::Results, key, PieceCount);
  if (!entry ||
      PartResult::outlineOf(entry->parts[ResultPiece]).moduleHash != parse.result.moduleHash)
    return false;
  parse.module = entry->parts[ModulePiece];
  parse.memory = entry->file;
  return true;
}

std::optional<StoredParse> findParse(const Store &store, StringRef key, const Unit &unit,
                                     Inputs::Validator &validator) {
  const std::optional<Store::Entry> entry = store.get(Store::Shelf::Results, key, PieceCount);
  if (!entry || !validator.areUnchanged(entry->parts[InputsPiece]))
    return std::nullopt;
  for (StringRef rest = entry->parts[LookupsPiece]; !rest.empty();) {
    const auto [name, afterName] = rest.split('\0');
    const auto [folder, afterFolder] = afterName.split('\0');
    if (unit.headers->folderFor(name.str(), unit.realPath).native() != folder)
      return std::nullopt;
    rest = afterFolder;
  }
  return StoredParse{PartResult::from(entry->parts[ResultPiece]), entry->parts[ModulePiece],
                     entry->file};
}

} // namespace warplint
