#include "Resources.h"
#include "cli/Commands.h"

namespace warplint {
namespace {

ExitStatus listChecks(const Options &options) {
  for (const Check *check : options.checks)
    llvm::outs() << llvm::formatv("{0,-28}{1,-13}{2}\n", check->name, check->group, check->summary);
  return ExitStatus::Clean;
}

ExitStatus explain(const Options &options) {
  for (const Check *check : options.checks) {
    const std::string page = llvm::formatv("checks/{0}.md", check->name.substr(std::size("cuda")));
    const auto found = std::ranges::find(resources(), page, &Resource::name);
    if (found == resources().end())
      return fail("this build lacks the page of " + llvm::Twine(check->name));
    llvm::outs() << found->contents;
  }
  return ExitStatus::Clean;
}

ExitStatus run(const Options &options) {
  if (options.command == Options::Command::ListChecks)
    return listChecks(options);
  if (options.command == Options::Command::Explain)
    return explain(options);
  if (options.command == Options::Command::Merge)
    return merge(options);
  Project project;
  if (llvm::Error error = project.load(options.project))
    return fail(toString(std::move(error)));
  if (options.command == Options::Command::Why)
    return why(project, options);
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
  try {
    return static_cast<int>(warplint::runCommandLine(argc, argv));
  } catch (const std::exception &error) {
    return static_cast<int>(warplint::fail(error.what()));
  }
}
