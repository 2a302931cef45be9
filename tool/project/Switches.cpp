#include "project/Switches.h"

#include "project/CMakeScript.h"
#include "project/Files.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// With the fragments in the folders where builds keep them.
std::vector<fs::path> buildFilesOf(const fs::path &folder) {
  const auto isFragment = [](const fs::path &file) {
    return file.extension() == ".mk" || file.extension() == ".cmake";
  };
  std::vector<fs::path> files;
  std::vector<fs::path> fragments;
  for (const fs::path &entry : entriesOf(folder)) {
    const std::string name = StringRef(entry.filename().native()).lower();
    if (llvm::is_contained(
            {"gnumakefile", "makefile", "makefile.am", "makefile.in", "cmakelists.txt", "setup.py"},
            name))
      files.push_back(entry);
    else if (llvm::is_contained({"cmake", "make", "makefiles", "mk", "config"}, name))
      llvm::append_range(fragments, llvm::make_filter_range(entriesOf(entry), isFragment));
    else if (isFragment(entry))
      fragments.push_back(entry);
  }
  llvm::append_range(files, fragments);
  return files;
}

/// Each as `NAME` or `NAME=VALUE`.
std::vector<std::string> definitionsIn(const fs::path &file) {
  const std::string text = readBuildFile(file);
  std::vector<std::string> found;
  if (file.filename() == "CMakeLists.txt" || file.extension() == ".cmake")
    for (const CMakeCommand &command : parseCMake(text))
      if (command.name.ends_with("compile_definitions"))
        for (const CMakeArgument &argument : command.arguments)
          found.push_back(argument.text);
  for (const StringRef line : llvm::split(text, '\n')) {
    const StringRef code = line.split('#').first;
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(code, words, " \t\"',;:[]\\>");
    for (const auto &[index, word] : llvm::enumerate(words)) {
      if (const size_t flag = word.find("-D");
          flag != StringRef::npos && (flag == 0 || !isNameCharacter(word[flag - 1])))
        found.push_back(word.substr(flag + 2).rtrim(')').str());
      // A pair of define_macros.
      else if (file.extension() == ".py" && word.ends_with("(") && index + 2 < words.size() &&
               llvm::is_contained({"None", "1"}, words[index + 2].rtrim(')')))
        found.push_back(words[index + 1].str());
    }
  }
  return found;
}

bool isNamedBy(const Sketch::Item &item, StringRef macro) {
  return llvm::any_of(item.guards, [&](const Guard &guard) {
    return llvm::any_of(
        guard, [&](const MacroTest &test) { return test.name == macro && !test.isNegated; });
  });
}

/// With no other switch on, is it there with the macro, and only with it?
bool isSwitchedBy(const Sketch::Item &item, StringRef macro) {
  return isNamedBy(item, macro) && item.hiddenBy({}) != nullptr &&
         item.hiddenBy({{macro, "1"}}) == nullptr;
}

/// Whether it switches all of some file's CUDA code, or the inclusion of the runtime's header.
bool switchesAFile(StringRef macro, llvm::ArrayRef<fs::path> files, ScanCache &scans) {
  return llvm::any_of(files, [&](const fs::path &file) {
    const Sketch &sketch = scans.sketchOf(file);
    const auto isSwitched = [&](const Sketch::Item &item) { return isSwitchedBy(item, macro); };
    return (sketch.cudaHiddenBy({}) != nullptr && llvm::any_of(sketch.cudaCode, isSwitched)) ||
           llvm::any_of(sketch.includes, [&](const Sketch::Item &include) {
             return include.name.starts_with("cuda_runtime") && isSwitched(include);
           });
  });
}

/// Leaves the macros that all CUDA code is under, and no header that may be absent.
void keepSwitchesOfAll(std::set<std::string> &macros, llvm::ArrayRef<fs::path> files,
                       HeaderIndex &index, ScanCache &scans) {
  // A .cu file is the likeliest to rule them all out.
  auto ordered = llvm::to_vector(llvm::make_pointer_range(files));
  std::ranges::stable_partition(
      ordered, [](const fs::path *file) { return kindOf(*file) == FileKind::Cuda; });
  bool hasCuda = false;
  for (const fs::path &file : llvm::make_pointee_range(ordered)) {
    if (macros.empty())
      return;
    const Sketch &sketch = scans.sketchOf(file);
    hasCuda = hasCuda || !sketch.cudaCode.empty();
    for (const Sketch::Item &code : sketch.cudaCode)
      std::erase_if(macros, [&](StringRef macro) { return !isNamedBy(code, macro); });
    for (const Sketch::Item &include : sketch.includes)
      if (!include.guards.empty() && !isStandardHeader(include.name) &&
          !isRegularFile(file.parent_path() / include.name) &&
          index.folderFor(include.name, file).empty())
        std::erase_if(macros, [&](StringRef macro) { return isSwitchedBy(include, macro); });
  }
  if (!hasCuda)
    macros.clear();
}

/// No build compiles a .cu file's kernels with CUDA switched off in the headers that it includes.
std::vector<FlagChoice> switchesOfHeaders(const fs::path &folder, HeaderIndex &index,
                                          ScanCache &scans) {
  const auto hasOpenCuda = [&](const fs::path &file) {
    if (kindOf(file) != FileKind::Cuda)
      return false;
    const Sketch &sketch = scans.sketchOf(file);
    return !sketch.cudaCode.empty() && sketch.cudaHiddenBy({}) == nullptr;
  };
  std::vector<FlagChoice> switches;
  for (const fs::path &header : index.filesUnder(folder)) {
    if (kindOf(header) != FileKind::Header)
      continue;
    for (const Sketch::Item &include : scans.sketchOf(header).includes)
      if (const Guard *guard = include.hiddenBy({});
          guard != nullptr && include.name.starts_with("cuda_runtime") &&
          isNamedForCuda(guard->front().name) && isSwitchedBy(include, guard->front().name) &&
          llvm::any_of(index.includersOf({header}), hasOpenCuda))
        switches.push_back({{"-D" + guard->front().name}, header, "which switches CUDA code on"});
  }
  return switches;
}

} // namespace

bool isStandardHeader(StringRef name) {
  constexpr auto prefixes =
      std::to_array<StringRef>({"cuda", "cublas", "curand", "cufft", "cusparse", "cusolver",
                                "cuComplex", "cooperative_groups", "device_", "driver_", "vector_",
                                "math_", "mma.", "cub/", "thrust/", "sys/"});
  return !name.contains('.') ||
         llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); }) ||
         (!name.starts_with("cudnn") && isRegularFile(("/usr/include/" + name).str()));
}

std::vector<FlagChoice> findSwitches(const fs::path &folder, HeaderIndex &index, ScanCache &scans) {
  std::map<std::string, FlagChoice> defined;
  std::set<std::string> others;
  const std::vector<fs::path> buildFiles = buildFilesOf(folder);
  if (buildFiles.empty() && folder == index.root)
    return switchesOfHeaders(folder, index, scans);
  for (const fs::path &file : buildFiles) {
    for (const std::string &definition : definitionsIn(file)) {
      const auto [name, value] = StringRef(definition).split('=');
      if (name.empty() || !llvm::all_of(name, isNameCharacter) ||
          (!value.empty() && value != "1" && !value.starts_with("$")))
        continue;
      defined.try_emplace(name.str(),
                          FlagChoice{{"-D" + name.str()}, file, "which switches CUDA code on"});
      if (!isNamedForCuda(name) && !name.starts_with("_"))
        others.insert(name.str());
    }
  }
  if (!others.empty())
    keepSwitchesOfAll(others, index.filesUnder(folder), index, scans);
  constexpr int mostSearches = 8;
  int searches = 0;
  std::vector<FlagChoice> switches;
  for (const auto &[name, choice] : defined)
    if ((isNamedForCuda(name) || others.contains(name)) && ++searches <= mostSearches &&
        switchesAFile(name, index.filesUnder(folder), scans))
      switches.push_back(choice);
  return switches;
}

} // namespace warplint
