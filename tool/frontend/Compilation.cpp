#include "frontend/Compilation.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace warplint {
namespace {

using namespace clang;

std::vector<std::string> commandFor(const Unit &unit, const Architecture &architecture) {
  const std::string root(embeddedRoot);
  // The driver finds the C++ library's headers from its own path. It is not run.
  std::vector<std::string> command =
      splitCommand("/usr/bin/clang++ --no-default-config -fsyntax-only -nobuiltininc -std=gnu++17 "
                   "-Wno-everything -ferror-limit=0 -fno-spell-checking");
  // Later versions mangle templates in a way that nvcc does not.
  command.emplace_back("-fclang-abi-compat=17");
  command.push_back("-isystem" + root + "/dialect");
  if (unit.isPlainCxx) {
    command.emplace_back("-xc++");
  } else {
    llvm::append_range(
        command,
        splitCommand(
            "-xcuda --cuda-device-only -fgpu-rdc -nocudainc -nocudalib --cuda-feature=+ptx88 "
            "-Xclang -target-sdk-version=12.9"));
    command.insert(command.end(), {"--cuda-path=" + root, "--cuda-gpu-arch=" + architecture.name(),
                                   "-isystem" + root + "/clang/cuda_wrappers",
                                   unit.toolkit ? "--include=__clang_cuda_runtime_wrapper.h"
                                                : "--include=cuda_runtime.h",
                                   "--include=warplint_nvcc.h"});
  }
  command.push_back("-isystem" + root + "/clang");
  llvm::append_range(command, unit.flags.arguments);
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

std::vector<HeaderIndex::SearchFolder> searchFoldersOf(const HeaderSearchOptions &options) {
  std::vector<HeaderSearchOptions::Entry> entries = options.UserEntries;
  const auto rank = [](const HeaderSearchOptions::Entry &entry) {
    return entry.Group == frontend::After ? entry.Group : std::min(entry.Group, frontend::System);
  };
  std::ranges::stable_sort(entries, {}, rank);
  std::vector<HeaderIndex::SearchFolder> folders;
  folders.reserve(entries.size());
  for (const HeaderSearchOptions::Entry &entry : entries)
    folders.push_back({entry.Path, entry.Group >= frontend::System});
  return folders;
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
      unit.path, searchFoldersOf(invocation->getHeaderSearchOpts()),
      [&](const std::filesystem::path &path) { return files.isFile(path.native()); });
}

void Compilation::continueFrom(StringRef header) {
  PreprocessorOptions &options = invocation->getPreprocessorOpts();
  options.ImplicitPCHInclude = "/<warplint>/preamble" + std::to_string(headers++) + ".pch";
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
