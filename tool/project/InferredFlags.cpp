#include "project/InferredFlags.h"

#include "project/Files.h"
#include "project/HeaderTemplate.h"
#include "project/Switches.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <deque>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Empty for a flag that is not about a macro.
StringRef macroIn(StringRef flag) {
  return flag.consume_front("-D") || flag.consume_front("-U") ? flag.take_while(isNameCharacter)
                                                              : "";
}

/// Adds what no earlier flag speaks of.
void choose(Unit &unit, FlagChoice choice) {
  llvm::StringSet<> settled;
  for (const StringRef flag : unit.flags.arguments)
    settled.insert(macroIn(flag));
  std::erase_if(choice.arguments, [&](StringRef flag) {
    return !macroIn(flag).empty() && settled.contains(macroIn(flag));
  });
  llvm::append_range(unit.flags.arguments, choice.arguments);
  if (unit.flags.codeFlags.empty())
    unit.flags.codeFlags = choice.codeFlags;
  if (!choice.arguments.empty())
    unit.flagChoices.push_back(std::move(choice));
}

/// The values of its flags that start with one of these.
std::vector<fs::path> pathsAfter(std::initializer_list<StringRef> options, const Unit &unit) {
  std::vector<fs::path> paths;
  for (StringRef flag : unit.flags.arguments)
    if (llvm::any_of(options, [&](StringRef option) { return flag.consume_front(option); }))
      paths.emplace_back(flag.str());
  return paths;
}

} // namespace

fs::path InferredFlags::templateFor(const fs::path &name, const fs::path &file,
                                    const fs::path &rival) {
  fs::path best;
  size_t depth = rival.empty() ? 0 : sharedDepth(rival, file);
  const fs::path parent = name.parent_path().filename();
  for (const auto &[header, candidate] :
       llvm::make_range(index.templates().equal_range(name.filename()))) {
    // A library's <library/version.h> is not the project's own version.h.
    if (sharedDepth(candidate, file) > depth &&
        (parent.empty() || parent == ".." || parent == candidate.parent_path().filename() ||
         builds.configured(candidate).output.ends_with(name.native()))) {
      best = candidate;
      depth = sharedDepth(candidate, file);
    }
  }
  return best;
}

const fs::path &InferredFlags::fileIn(const fs::path &folder, const std::string &name) {
  const auto [entry, isNew] = included.try_emplace(folder.native() + '\0' + name);
  if (isNew && isRegularFile(folder / name))
    entry->second = realPath(folder / name);
  return entry->second;
}

void InferredFlags::addBuildFlags(Unit &unit) {
  for (fs::path folder = unit.realPath; folder != index.root && isInside(folder, index.root);) {
    folder = folder.parent_path();
    if (!switches.contains(folder))
      switches[folder] = findSwitches(folder, index, scans);
    for (const FlagChoice &choice : switches[folder])
      choose(unit, choice);
  }
  const FileKind kind = kindOf(unit.realPath);
  const Language language = unit.realPath.extension() == ".c" ? CLanguage
                            : unit.isPlainCxx || (kind == FileKind::Cxx && unit.hasNoCuda)
                                ? CxxLanguage
                                : CudaLanguage;
  choose(unit, builds.flagsFor(unit.realPath, language));
}

std::string InferredFlags::standIn(Unit &unit, const std::string &name,
                                   const fs::path &templateFile) {
  const FilledTemplate filled =
      fillTemplate(readBuildFile(templateFile), builds.configured(templateFile).values,
                   macrosOf(unit.flags.arguments));
  FlagChoice choice{{"-idirafter" + provideHeader(name, filled.text)},
                    templateFile,
                    "which holds '" + name + "'"};
  if (!Sketch(filled.text).includes.empty())
    choice.arguments.push_back("-idirafter" + templateFile.parent_path().native());
  choose(unit, choice);
  std::string remark = "'" + name + "' was not found, so its template '" +
                       templateFile.lexically_relative(index.root).native() + "' stood in";
  constexpr size_t mostNamed = 5;
  if (!filled.unknown.empty())
    remark += ", with no value for " +
              llvm::join(llvm::ArrayRef(filled.unknown).take_front(mostNamed), ", ") +
              (filled.unknown.size() > mostNamed ? " and others" : "");
  unit.remarks.push_back(remark);
  return filled.text;
}

Macros InferredFlags::followIncludes(Unit &unit) {
  Macros macros = macrosOf(unit.flags.arguments);
  const std::vector<fs::path> folders =
      pathsAfter({"-I", "-iquote", "-isystem", "-idirafter"}, unit);
  std::vector<fs::path> pending = pathsAfter({"--include="}, unit);
  pending.push_back(unit.realPath);
  llvm::StringSet<> seen;
  std::vector<const Sketch::Item *> definitions;
  std::deque<Sketch> standIns;
  for (size_t next = 0; next < pending.size(); ++next) {
    const fs::path file = pending[next];
    if (!seen.insert(file.native()).second)
      continue;
    const Sketch &sketch = scans.sketchOf(file);
    llvm::append_range(definitions, llvm::make_pointer_range(sketch.definitions));
    const fs::path beside = file.parent_path();
    for (const std::string &name :
         llvm::map_range(sketch.includes, std::mem_fn(&Sketch::Item::name))) {
      const auto holdsIt = [&](const fs::path &folder) { return !fileIn(folder, name).empty(); };
      fs::path folder = beside;
      if (!holdsIt(folder)) {
        if (!seen.insert("<" + name).second)
          continue;
        const auto given = std::ranges::find_if(folders, holdsIt);
        if (given == folders.end() && isStandardHeader(name) && !StringRef(name).contains("config"))
          continue;
        folder = given != folders.end() ? *given : index.folderFor(name, unit.realPath);
        if (const fs::path source = given != folders.end() ? "" : templateFor(name, file, folder);
            !source.empty()) {
          llvm::append_range(definitions,
                             llvm::make_pointer_range(
                                 standIns.emplace_back(standIn(unit, name, source)).definitions));
          continue;
        }
      }
      if (!folder.empty() && isInside(folder, index.root))
        pending.push_back(fileIn(folder, name));
    }
  }
  // Their order is not known, so a macro that a header defines may be there or not.
  for (int round = 0; round < 3; ++round)
    for (const Sketch::Item *definition : definitions)
      if (definition->hiddenBy(macros) == nullptr)
        macros.try_emplace(definition->name, unknownPart);
  return macros;
}

void InferredFlags::complete(Unit &unit) {
  if (unit.flagsOrigin.empty())
    addBuildFlags(unit);
  const Sketch &sketch = scans.sketchOf(unit.realPath);
  if (index.isKnownToLackTemplates() &&
      sketch.cudaHiddenBy(macrosOf(unit.flags.arguments)) == nullptr)
    return;
  if (const Guard *guard = sketch.cudaHiddenBy(followIncludes(unit))) {
    const MacroTest &test = guard->front();
    unit.flags.problems.push_back("'" + test.name + "' is " + (test.isNegated ? "on" : "off") +
                                  ", which hides all of its CUDA code; " +
                                  (test.isNegated ? "-U" : "-D") + test.name + " shows it");
  }
}

} // namespace warplint
