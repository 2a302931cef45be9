#include "cache/Store.h"
#include "cli/Commands.h"
#include "lsp/Server.h"
#include "report/Formats.h"
#include "rules/Check.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/BuryPointer.h>

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

namespace warplint {
namespace {

/// The next file to be opened would take a closed stream's number, and get what is printed. Writing
/// to standard output must still fail.
void fillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) == -1)
      open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
}

/// Each of the solver's contexts takes megabytes, which the system would clear anew page by page.
void reuseFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
}

/// For `checks` and `explain`.
ExitStatus describeChecks(const Options &options) {
  const CheckCatalogue &catalogue = options.project.catalogue;
  const CheckSet wanted = options.project.checks
                              ? catalogue.select(catalogue.defaults, *options.project.checks)
                              : catalogue.all;
  for (const Check &check : allChecks()) {
    if (wanted.contains(check.name) && options.command == Options::Command::Explain)
      llvm::outs() << pageOf(check.name);
    else if (wanted.contains(check.name))
      llvm::outs() << llvm::formatv("{0,-28}{1,-13}{2}\n", check.name, check.group, check.summary);
  }
  return ExitStatus::Clean;
}

ExitStatus run(Options options) {
  if (options.command == Options::Command::ListChecks ||
      options.command == Options::Command::Explain)
    return describeChecks(options);
  if (options.command == Options::Command::Merge)
    return merge(options);
  // A cache that cannot be used is reported when an analysis wants it.
  if (!options.cacheFolder.empty())
    if (const auto store = llvm::expectedToOptional(Store::open(options.cacheFolder, 0))) {
      store->keepCharsets();
      options.project.scans = store->scanShelf();
    }
  // The protocol asks for status 1 after an exit with no shutdown.
  if (options.command == Options::Command::Serve)
    return serve(options) ? ExitStatus::Clean : ExitStatus::Findings;
  // The program ends before it would pay to free it.
  Project &project = *new Project(options.project);
  llvm::BuryPointer(&project);
  if (llvm::Error error = project.load())
    return fail(toString(std::move(error)));
  if (options.command == Options::Command::Why)
    return why(project, options);
  if (options.command == Options::Command::Kernels)
    return kernels(project, options);
  return options.command == Options::Command::Doctor ? doctor(project, options)
                                                     : lint(project, options);
}

ExitStatus runCommandLine(int argc, char **argv) {
  const std::variant<Options, ExitStatus> parsed = parseOptions(argc, argv);
  const auto *options = std::get_if<Options>(&parsed);
  const ExitStatus status = options != nullptr ? run(*options) : std::get<ExitStatus>(parsed);
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    return fail("the output could not be written: " + error.message());
  }
  return status;
}

} // namespace
} // namespace warplint

int main(int argc, char **argv) {
  warplint::fillClosedStreams();
  warplint::reuseFreedMemory();
  // LLVM would end with status 1 over a summary that could not be written.
  const llvm::scope_exit forgive([] { llvm::errs().clear_error(); });
  try {
    return static_cast<int>(warplint::runCommandLine(argc, argv));
  } catch (const std::exception &error) {
    return static_cast<int>(warplint::fail(error.what()));
  }
}
