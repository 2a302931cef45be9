#include "cli/Commands.h"
#include "project/Files.h"
#include "report/SourceLines.h"
#include "rules/Check.h"
#include "run/Linter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/DynamicLibrary.h>

#include <bit>

namespace warplint {
namespace {

std::string describe(const std::optional<Toolkit> &toolkit) {
  if (!toolkit)
    return "none; built-in declarations stand in, without Thrust, CUB and libcu++";
  return llvm::formatv("CUDA {0}.{1} in {2}", toolkit->major(), toolkit->minor(),
                       toolkit->includeFolder.string());
}

std::string describeGpus() {
  auto driver = llvm::sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1");
  if (!driver.isValid())
    return "none: the NVIDIA driver is not installed (linting needs no GPU)";
  const auto initialize = reinterpret_cast<int (*)(unsigned)>(driver.getAddressOfSymbol("cuInit"));
  const auto getCount =
      reinterpret_cast<int (*)(int *)>(driver.getAddressOfSymbol("cuDeviceGetCount"));
  const auto getName =
      reinterpret_cast<int (*)(char *, int, int)>(driver.getAddressOfSymbol("cuDeviceGetName"));
  int count = 0;
  if (initialize == nullptr || getCount == nullptr || getName == nullptr || initialize(0) != 0 ||
      getCount(&count) != 0 || count == 0)
    return "none: the NVIDIA driver finds no device (linting needs no GPU)";
  std::vector<std::string> names;
  for (int device = 0; device < count; ++device) {
    std::array<char, 256> name{};
    getName(name.data(), name.size() - 1, device);
    names.emplace_back(name.data());
  }
  return llvm::join(names, ", ");
}

void printLine(llvm::StringRef label, llvm::StringRef text) {
  llvm::outs() << llvm::formatv("{0,-12}{1}\n", label, show(text).text);
}

void printFile(const Project &project, const FileSummary &file) {
  const Unit &unit = *std::ranges::find(project.units, file.path, &Unit::path);
  llvm::outs() << llvm::formatv("\n{0}: {1}, {2} of {3} analysed\n", show(file.path).text,
                                nameOf(file.status), file.kernelsAnalysed,
                                counted(file.kernels, "kernel"));
  const std::string host = unit.realPath.extension() == ".c" ? "host C" : "host C++";
  if (!file.arch.empty())
    printLine("  language", unit.isPlainCxx ? host : "CUDA for " + file.arch);
  if (describe(unit.toolkit) != describe(project.toolkit))
    printLine("  toolkit", describe(unit.toolkit));
  printLine("  flags",
            unit.flags.arguments.empty() ? "none" : llvm::join(unit.flags.arguments, " "));
  if (!unit.flagsOrigin.empty())
    printLine("  from", unit.flagsOrigin);
  for (const FlagChoice &choice : unit.flagChoices)
    printLine("  from", spellPath(choice.origin).native() + ": " +
                            llvm::join(choice.arguments, " ") +
                            (choice.reason.empty() ? "" : ", " + choice.reason));
  for (const std::string &reason : file.reasons)
    printLine("  because", reason);
  for (const std::string &remark : file.remarks)
    printLine("  note", remark);
}

} // namespace

ExitStatus doctor(const Project &project, const Options &options) {
  printLine("toolkit", describe(project.toolkit));
  for (const auto &[given, database] : project.databases)
    printLine("database",
              database.path.string() + ", " + counted(std::ssize(database.commands), "command"));
  if (project.databases.empty())
    printLine("database",
              "none; include folders are inferred from the project's headers and build files");
  // The driver starts threads, and may hang, so it is asked in a process of its own.
  const WorkerResult gpus = runInWorker(options.limits, describeGpus);
  printLine("GPU", gpus.failure.empty() ? gpus.output : "unknown: " + gpus.failure);
  const std::filesystem::path &configuration = project.mainConfiguration().path;
  printLine("settings", configuration.empty() ? "the defaults" : configuration.native());
  printLine("cache", options.cacheFolder.empty() ? "none" : options.cacheFolder.native());
  llvm::outs().flush();
  ExitStatus status = ExitStatus::Clean;
  for (const FileSummary &file : Linter(project, options).run().files) {
    printFile(project, file);
    if (file.status == FileStatus::Failed)
      status = ExitStatus::Trouble;
  }
  return status;
}

} // namespace warplint
