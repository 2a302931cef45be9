#include "frontend/Compilation.h"

#include "frontend/HostGroups.h"
#include "project/Files.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

using namespace clang;

/// Clang is told only the number: it knows no `f` targets, and few of these macros.
std::vector<std::string> macrosOf(const Architecture &architecture) {
  const auto valueOf = [](int number) { return std::to_string(number * 10); };
  const std::string value = valueOf(architecture.number);
  const std::string list = llvm::join(llvm::map_range(architecture.compiledFor, valueOf), ",");
  std::vector<std::string> macros{"-D__CUDA_ARCH_LIST__=" + (list.empty() ? value : list)};
  if (!architecture.suffix.empty())
    macros.push_back("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + value);
  if (architecture.suffix == "a")
    macros.insert(macros.end(),
                  {"-D__CUDA_ARCH_SPECIFIC__=" + value,
                   llvm::formatv("-D__CUDA_ARCH_FEAT_SM{0}_ALL", architecture.number)});
  return macros;
}

std::vector<std::string> cudaFlagsFor(const Unit &unit, const Architecture &architecture) {
  const std::string root(embeddedRoot);
  std::vector<std::string> flags =
      splitCommand("-xcuda --cuda-device-only -fgpu-rdc -nocudainc -nocudalib "
                   "--cuda-feature=+ptx88 -Xclang -target-sdk-version=12.9");
  llvm::append_range(flags, macrosOf(architecture));
  flags.insert(flags.end(), {"--cuda-path=" + root,
                             "--cuda-gpu-arch=" + Architecture{architecture.number}.name(),
                             "-isystem" + root + "/clang/cuda_wrappers"});
  flags.emplace_back(unit.toolkit ? "--include=warplint_toolkit.h" : "--include=cuda_runtime.h");
  flags.emplace_back("--include=warplint_nvcc.h");
  return flags;
}

std::vector<std::string> commandFor(const Unit &unit, const Architecture &architecture) {
  const std::string root(embeddedRoot);
  // The driver finds the C++ library's headers from its own path. It is not run. With no warnings,
  // C may call what it has not declared and mix pointers with integers, as under GCC 12.
  std::vector<std::string> command =
      splitCommand("/usr/bin/clang++ --no-default-config -fsyntax-only -nobuiltininc "
                   "-Wno-everything -ferror-limit=0 -fno-spell-checking");
  // Later versions mangle templates in a way that nvcc does not.
  command.emplace_back("-fclang-abi-compat=17");
  // nvcc lacks it, and libraries that used it would get no preamble.
  command.emplace_back("-U__cpp_pack_indexing");
  command.push_back("-isystem" + root + "/dialect");
  const bool isC = unit.isPlainCxx && unit.path.ends_with(".c");
  command.emplace_back(isC ? "-std=gnu17" : "-std=gnu++17");
  if (unit.isPlainCxx)
    command.emplace_back(isC ? "-xc" : "-xc++");
  else
    llvm::append_range(command, cudaFlagsFor(unit, architecture));
  command.push_back("-isystem" + root + "/clang");
  for (const std::string &flag : unit.flags.arguments)
    if (!flag.starts_with("-std=") || isStandardOfC(flag) == isC)
      command.push_back(flag);
  if (unit.toolkit) {
    command.push_back("-isystem" + unit.toolkit->includeFolder.string());
    command.push_back("-isystem" + (unit.toolkit->includeFolder / "cccl").string());
  } else {
    command.push_back("-isystem" + root + "/cuda");
  }
  command.insert(command.end(),
                 {"-idirafter" + root + "/fallback", "-idirafter" + std::string(standInRoot)});
  return command;
}

std::vector<std::string> untouchedFoldersOf(const Unit &unit) {
  std::vector<std::string> folders{"/usr/include/", "/usr/bin/", "/usr/lib/"};
  if (unit.toolkit)
    folders.push_back(unit.toolkit->includeFolder.string());
  return folders;
}

/// A header that is linted alone, or a file with a missing one, may count on cuda.h and stdint.h
/// from code that is out of sight.
bool lacksContext(const Unit &unit, const HeaderIndex::Inference &inferred) {
  return unit.isFoundHeader || kindOf(unit.path) == FileKind::Header ||
         llvm::any_of(inferred.lookups, [](const auto &lookup) { return lookup.second.empty(); });
}

} // namespace

Compilation::Compilation(const Unit &unit, const Architecture &architecture, Inputs &inputs,
                         DiagnosticConsumer &errors)
    : unit(unit), command(commandFor(unit, architecture)), files(untouchedFoldersOf(unit), inputs) {
  auto arguments = llvm::to_vector(llvm::map_range(command, std::mem_fn(&std::string::c_str)));
  arguments.append({"--", unit.path.c_str()});
  DiagnosticOptions options;
  CreateInvocationOptions driver;
  driver.VFS = files.system();
  driver.Diags = CompilerInstance::createDiagnostics(*driver.VFS, options, &errors, false);
  invocation = createInvocation(arguments, driver);
  if (!invocation)
    return;
  invocation->getFrontendOpts().SkipFunctionBodies = true;
  invocation->getFrontendOpts().DisableFree = true;
  invocation->getLangOpts().GPUAllowDeviceInit = 1;
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getDiagnosticOpts().IgnoreWarnings = true;
  inferred = unit.headers->inferFolders(
      unit.path, searchFolders(),
      [&](const std::filesystem::path &path) { return files.isFile(path.native()); });
  if (unit.isPlainCxx)
    return;
  revealHostGroups(files.textOf(unit.path), DeviceAlternatives::Kept);
  if (unit.toolkit && lacksContext(unit, inferred)) {
    invocation->getPreprocessorOpts().Includes.emplace_back("cuda.h");
    command.emplace_back("--include=cuda.h");
  }
}

std::vector<HeaderIndex::SearchFolder> Compilation::searchFolders() const {
  std::vector<HeaderSearchOptions::Entry> entries = invocation->getHeaderSearchOpts().UserEntries;
  const auto rank = [](const HeaderSearchOptions::Entry &entry) {
    return entry.Group == frontend::After ? entry.Group : std::min(entry.Group, frontend::System);
  };
  std::ranges::stable_sort(entries, {}, rank);
  std::vector<HeaderIndex::SearchFolder> folders;
  folders.reserve(entries.size() + inferred.folders.size());
  for (const HeaderSearchOptions::Entry &entry : entries)
    folders.push_back({entry.Path, entry.Group >= frontend::System});
  for (const std::filesystem::path &folder : inferred.folders)
    folders.push_back({folder});
  return folders;
}

void Compilation::continueFrom(StringRef header, size_t layer) {
  PreprocessorOptions &options = invocation->getPreprocessorOpts();
  options.ImplicitPCHInclude = "/<warplint>/preamble" + std::to_string(layer) + ".pch";
  files.add(options.ImplicitPCHInclude, header);
  // Clang would go by times and miss a new flag or header; the cache has compared contents.
  options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::All;
  options.AllowPCHWithCompilerErrors = true;
  // The header holds their effect, and may have undone it.
  options.Includes.clear();
  options.MacroIncludes.clear();
  options.Macros.clear();
}

void Compilation::run(FrontendAction &action, DiagnosticConsumer &errors) const {
  CompilerInstance compiler(invocation);
  compiler.setVirtualFileSystem(files.system());
  compiler.createDiagnostics(&errors, false);
  compiler.ExecuteAction(action);
}

} // namespace warplint
