#include "project/CMakeLists.h"

#include "project/Files.h"
#include "project/Flags.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <set>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using Words = llvm::ArrayRef<std::string>;

bool isAmong(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

/// The items of lists, with each generator expression in one piece.
std::vector<std::string> itemsOf(Words words) {
  std::vector<std::string> items;
  const std::string list = llvm::join(words, ";");
  size_t depth = 0;
  for (const StringRef item : llvm::split(list, ';')) {
    if (depth > 0)
      items.back() += ";" + item.str();
    else if (!item.empty())
      items.push_back(item.str());
    depth += item.count("$<");
    depth -= std::min(depth, item.count('>'));
  }
  return items;
}

class TreeReader {
public:
  CMakeTree read(const fs::path &top, const CMakeFolder *above) {
    readFolder(top, above != nullptr ? *above : CMakeFolder(), 0);
    std::set<fs::path> withOpenTarget;
    for (const Target &target : targets)
      if (const BuildTarget &built = tree.targets.emplace_back(build(target)); built.isOpen)
        withOpenTarget.insert(target.folder);
    for (const fs::path &path : llvm::make_first_range(tree.folders))
      if (!withOpenTarget.contains(path))
        tree.targets.push_back(build({path, {path / "CMakeLists.txt", {}, true}}));
    if (budget.isSpent())
      tree = {.folders = {{top, {{.isIncomplete = true}}}}};
    return std::move(tree);
  }

private:
  struct Usage {
    std::vector<std::string> flags;
    std::vector<std::string> libraries;
  };
  struct Target {
    fs::path folder;
    BuildTarget built;
    Usage own;
    Usage exported;
  };

  /// A flag is kept as its option, its folder and its item, apart until the language is known.
  std::string pack(StringRef command, StringRef item) const {
    const StringRef option = command.ends_with("include_directories")   ? "-I"
                             : command.ends_with("compile_definitions") ? "-D"
                                                                        : "";
    return llvm::join_items('\n', option, folder.native(), item);
  }

  void unpack(Words flags, BuildTarget &built) {
    for (const StringRef flag : flags) {
      const auto [option, rest] = flag.split('\n');
      const auto [from, list] = rest.split('\n');
      if (!budget.spend(LanguageCount * flag.size()))
        return;
      for (const Language language : {CudaLanguage, CxxLanguage, CLanguage})
        for (const std::string &item : generate(list, language))
          if (option.empty() && !StringRef(item).contains('"'))
            llvm::append_range(built.words[language], splitCommand(item));
          else
            built.words[language].push_back(option == "-I"
                                                ? "-I" + (fs::path(from.str()) / item).native()
                                            : item.starts_with("-D") ? item
                                                                     : option.str() + item);
    }
  }

  BuildTarget build(const Target &target) {
    BuildTarget built = target.built;
    const CMakeFolder &home = tree.folders[target.folder];
    unpack(home.flags, built);
    unpack(target.own.flags, built);
    std::vector<std::string> libraries = target.own.libraries;
    llvm::StringSet<> linked;
    for (size_t next = 0; next < libraries.size() && budget.spend(0); ++next)
      if (const Target *library = targetNamed(libraries[next]);
          library != nullptr && linked.insert(libraries[next]).second) {
        unpack(library->exported.flags, built);
        llvm::append_range(libraries, library->exported.libraries);
      }
    for (const auto &[language, name] : {std::pair(CudaLanguage, "CMAKE_CUDA_FLAGS"),
                                         {CudaLanguage, "CUDA_NVCC_FLAGS"},
                                         {CxxLanguage, "CMAKE_CXX_FLAGS"},
                                         {CLanguage, "CMAKE_C_FLAGS"}}) {
      std::string flags = budget.isSpent() ? "" : home.scope.variables.lookup(name);
      budget.spend(flags.size());
      std::ranges::replace(flags, ';', ' ');
      llvm::append_range(built.words[language], splitCommand(flags));
    }
    return built;
  }

  Target *targetNamed(StringRef name) {
    const auto found = indices.find(name);
    return found != indices.end() ? &targets[found->second] : nullptr;
  }

  void addTarget(Words words) {
    if (words.size() == 3 && words[1] == "ALIAS" && indices.contains(words[2]))
      indices[words[0]] = indices.lookup(words[2]);
    else if (isKnown(words[0]) && indices.try_emplace(words[0], targets.size()).second)
      targets.push_back({folder, {folder / "CMakeLists.txt"}});
    changeTarget("target_sources", words);
  }

  void changeTarget(StringRef command, Words words) {
    Target *target = targetNamed(words[0]);
    std::string reach = "PUBLIC";
    for (const std::string &item :
         target != nullptr ? itemsOf(words.drop_front()) : std::vector<std::string>()) {
      if (isAmong(item, {"PUBLIC", "PRIVATE", "INTERFACE"})) {
        reach = item;
      } else if (command == "target_sources") {
        target->built.addSource(folder, item);
      } else {
        for (const auto &[usage, without] :
             {std::pair(&target->own, "INTERFACE"), {&target->exported, "PRIVATE"}})
          if (reach != without && command == "target_link_libraries")
            usage->libraries.push_back(item);
          else if (reach != without)
            usage->flags.push_back(pack(command, item));
      }
    }
  }

  /// Says whether the command was one about variables.
  bool setVariable(StringRef command, Words words, bool isSure) {
    CMakeVariables &variables = state->scope.variables;
    const auto sure = [&](const std::string &value) { return isSure ? value : unknownPart; };
    if (command == "set" && words.back() == "PARENT_SCOPE") {
      raised.push_back(words[0]);
    } else if (command == "set") {
      const auto *cache = llvm::find(words.drop_front(), "CACHE");
      const std::string value = llvm::join(words.begin() + 1, cache, ";");
      if (cache != words.end() && variables.contains(words[0]) && words.back() != "FORCE" &&
          !llvm::is_contained(words, "INTERNAL"))
        return true;
      std::string &old = variables[words[0]];
      // Flags that are only added to keep what they had.
      old = !isSure && old.size() > 2 && value.starts_with(old) ? old + " " + unknownPart
                                                                : sure(value);
    } else if (command == "option") {
      variables.try_emplace(words[0], sure(words.size() > 2 ? words[2] : "OFF"));
    } else if (isAmong(command, {"list", "string"}) && words.size() > 2 && words[0] == "APPEND") {
      std::string &value = variables[words[1]];
      const char *separator = command == "list" ? ";" : "";
      value +=
          (value.empty() ? "" : separator) +
          (isSure ? llvm::join(words.drop_front(2), separator) : " " + std::string(unknownPart));
    } else if (command == "file" && words.size() > 2 && words[0].starts_with("GLOB")) {
      std::vector<std::string> patterns;
      for (const fs::path pattern : words.drop_front(2))
        patterns.push_back(folder / pattern.parent_path() / (words[0] == "GLOB" ? "" : "**") /
                           pattern.filename());
      variables[words[1]] = sure(llvm::join(patterns, ";"));
    } else {
      return false;
    }
    return true;
  }

  /// A command that is not followed may put a result in any variable that it names.
  void forget(StringRef command, Words words) {
    const bool overwrites =
        isAmong(command, {"set", "unset", "list", "string", "math", "file",
                          "get_filename_component", "execute_process", "foreach"});
    for (const std::string &word :
         isAmong(command, {"message", "mark_as_advanced", "set_property"}) ? Words() : words)
      if (llvm::all_of(word, isNameCharacter) && !word.empty() && !llvm::isDigit(word[0]) &&
          !isAmong(word, {"ON", "OFF", "TRUE", "FALSE", "WIN32"}) &&
          (overwrites || !state->scope.variables.contains(word)))
        state->scope.variables[word] = unknownPart;
  }

  void startProject(Words words) {
    CMakeVariables &variables = state->scope.variables;
    variables["PROJECT_NAME"] = words[0];
    variables.try_emplace("CMAKE_PROJECT_NAME", words[0]);
    const auto *keyword = llvm::find(words.drop_back(), "VERSION");
    for (const std::string &prefix : {std::string("PROJECT"), words[0]}) {
      variables[prefix + "_SOURCE_DIR"] = folder;
      StringRef version =
          *keyword == "VERSION" && keyword != &words.back() ? StringRef(keyword[1]) : unknownPart;
      variables[prefix + "_VERSION"] = version;
      for (const char *part : {"_VERSION_MAJOR", "_VERSION_MINOR", "_VERSION_PATCH"}) {
        variables[prefix + part] = version.empty() ? unknownPart : version.split('.').first;
        version = version.split('.').second;
      }
    }
  }

  void include(const std::string &name, Truth truth, unsigned depth) {
    std::vector<fs::path> places{folder / name};
    for (const std::string &modules : itemsOf(state->scope.variables.lookup("CMAKE_MODULE_PATH")))
      if (budget.spend(modules.size() + Budget::deepest))
        places.push_back(folder / modules / (name + ".cmake"));
    if (const auto file = std::ranges::find_if(places, isRegularFile); file != places.end())
      readScript(realPath(*file), truth, depth + 1);
  }

  bool payForCopy() {
    for (const auto &[name, value] : state->scope.variables)
      if (!budget.spend(name.size() + value.size()))
        return false;
    return llvm::all_of(state->flags, [&](StringRef flag) { return budget.spend(flag.size()); });
  }

  void carryOut(StringRef command, Words words, Truth truth, unsigned depth) {
    const bool isSure = truth == Truth::Yes;
    if (setVariable(command, words, isSure))
      return;
    if (command == "project") {
      startProject(words);
    } else if (command == "find_package") {
      state->scope.packages.push_back(StringRef(words[0]).lower());
    } else if (command == "include") {
      include(words[0], truth, depth);
    } else if (command == "add_subdirectory") {
      if (isSure && payForCopy())
        readFolder(realPath(folder / words[0]), *state, depth + 1);
    } else if (command == "configure_file") {
      if (words.size() > 1 && !headerMadeFrom(words[0]).empty() && payForCopy()) {
        const auto [entry, isNew] = tree.templates.try_emplace(realPath(folder / words[0]));
        entry->second = {words[1], isNew && isSure ? state->scope.variables : CMakeVariables()};
      }
    } else if (isAmong(command,
                       {"include_directories", "cuda_include_directories", "add_definitions",
                        "add_compile_definitions", "add_compile_options"})) {
      for (const std::string &item : itemsOf(isSure ? words : Words()))
        state->flags.push_back(pack(command, item));
    } else if (command == "remove_definitions") {
      for (const std::string &item : words)
        state->flags.push_back(pack(command, "-U" + item.substr(std::min<size_t>(2, item.size()))));
    } else if (isAmong(command,
                       {"target_include_directories", "target_compile_definitions",
                        "target_compile_options", "target_link_libraries", "target_sources"})) {
      if (isSure || command == "target_sources")
        changeTarget(command, words);
    } else if (command.ends_with("add_library") || command.ends_with("add_executable") ||
               command.ends_with("add_module")) {
      addTarget(words);
    } else {
      forget(command, words);
    }
  }

  void readScript(const fs::path &file, Truth truth, unsigned depth) {
    const std::string text = readBuildFile(file);
    if (depth > Budget::deepest || !budget.spend(text.size()) || !reading.insert(file).second)
      return;
    Branches branches;
    for (const auto &[name, arguments] : parseCMake(text)) {
      state->scope.variables["CMAKE_CURRENT_LIST_DIR"] = file.parent_path();
      const std::vector<CMakeArgument> expanded = state->scope.expand(arguments, budget);
      const auto words =
          llvm::map_to_vector(expanded, [](const CMakeArgument &one) { return one.text; });
      const Truth now = std::min(truth, branches.current());
      if (name == "if") {
        branches.open(state->scope.test(expanded));
      } else if (name == "elseif" || name == "else") {
        branches.turnTo(name == "else" ? Truth::Yes : state->scope.test(expanded));
      } else if (isAmong(name, {"foreach", "while", "function", "macro"})) {
        // A body may run, and with any arguments.
        forget(name, Words(words).take_front(name == "foreach" ? 1 : words.size()));
        branches.open(Truth::Maybe);
        bodies += isAmong(name, {"function", "macro"}) ? 1 : 0;
      } else if (isAmong(name, {"endif", "endforeach", "endwhile", "endfunction", "endmacro"})) {
        branches.close();
        bodies -= isAmong(name, {"endfunction", "endmacro"}) ? 1 : 0;
      } else if (name == "return" && bodies == 0) {
        truth = std::min(truth, !now);
      } else if (now != Truth::No && !words.empty() && !budget.isSpent()) {
        if (bodies == 0)
          carryOut(name, words, now, depth);
        else if (name == "option" || (name == "set" && !state->scope.variables.contains(words[0])))
          setVariable(name, words, false);
      }
    }
    reading.erase(file);
  }

  void readFolder(const fs::path &path, const CMakeFolder &above, unsigned depth) {
    if (!isRegularFile(path / "CMakeLists.txt") || tree.folders.contains(path))
      return;
    CMakeFolder *const outer = std::exchange(state, &(tree.folders[path] = above));
    const fs::path outerFolder = std::exchange(folder, path);
    const std::vector<std::string> outerRaised = std::exchange(raised, {});
    state->scope.variables["CMAKE_CURRENT_SOURCE_DIR"] = path;
    state->scope.variables.try_emplace("CMAKE_SOURCE_DIR", path);
    state->scope.variables.try_emplace("CMAKE_SYSTEM_NAME", "Linux");
    readScript(path / "CMakeLists.txt", Truth::Yes, depth);
    state = outer;
    folder = outerFolder;
    for (const std::string &name : std::exchange(raised, outerRaised))
      if (state != nullptr)
        state->scope.variables[name] = unknownPart;
  }

  CMakeTree tree;
  std::vector<Target> targets;
  llvm::StringMap<size_t> indices;
  fs::path folder;
  CMakeFolder *state = nullptr;
  /// The variables that this folder sets in the one above.
  std::vector<std::string> raised;
  std::set<fs::path> reading;
  /// How many functions and macros are being defined.
  int bodies = 0;
  Budget budget;
};

} // namespace

CMakeTree readCMakeTree(const fs::path &folder, const CMakeFolder *above) {
  const std::vector<CMakeCommand> commands = parseCMake(readBuildFile(folder / "CMakeLists.txt"));
  const bool isOwnProject = std::ranges::count(commands, "project", &CMakeCommand::name) > 0;
  return TreeReader().read(folder, isOwnProject ? nullptr : above);
}

} // namespace warplint
