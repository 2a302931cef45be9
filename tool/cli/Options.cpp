#include "cli/Options.h"
#include "project/Files.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Threading.h>

namespace warplint {
namespace {

using llvm::StringRef;

constexpr const char *examples = R"(Examples:
  warplint                                   lint the current folder
  warplint src/scale.cu -- -Iinclude -arch=sm_90
  warplint --checks='-cuda-unchecked-*' --format=json .
  warplint explain cuda-bank-conflict

Exit status: 0 clean, 1 findings at or above --fail-on, 2 a wrong call or a file that failed.)";

constexpr const char *pathHelp = "Files or folders; the current folder if there are none";

llvm::Error unknownCheck(StringRef name) {
  const auto distance = [&](const Check &check) {
    return std::min(name.edit_distance(check.name),
                    ("cuda-" + name).str() == check.name ? 0U : ~0U);
  };
  const Check &closest = *std::ranges::min_element(allChecks(), {}, distance);
  constexpr unsigned nearMiss = 5;
  return llvm::createStringError("unknown check '" + name + "'; " +
                                 (distance(closest) <= nearMiss
                                      ? "did you mean '" + std::string(closest.name) + "'?"
                                      : "'warplint checks' lists them"));
}

/// Names and globs add checks, and with a leading `-` remove them. A list that begins by removing
/// starts from the default ones.
llvm::Expected<std::vector<const Check *>> selectChecks(const std::optional<std::string> &given) {
  const StringRef list = given ? StringRef(*given) : "";
  llvm::SmallVector<StringRef> items;
  llvm::SplitString(list, items, ", ");
  std::vector<bool> isOn;
  for (const Check &check : allChecks())
    isOn.push_back(check.isOnByDefault &&
                   (!given || (!items.empty() && items.front().starts_with("-"))));
  for (StringRef item : items) {
    const bool adds = !item.consume_front("-");
    const auto pattern = llvm::expectedToOptional(llvm::GlobPattern::create(item));
    bool matchesAny = false;
    for (const auto &[index, check] : llvm::enumerate(allChecks())) {
      if (pattern && pattern->match(check.name)) {
        matchesAny = true;
        isOn[index] = adds;
      }
    }
    if (!matchesAny)
      return unknownCheck(item);
  }
  std::vector<const Check *> checks;
  for (const auto &[index, check] : llvm::enumerate(allChecks()))
    if (isOn[index])
      checks.push_back(&check);
  if (checks.empty())
    return llvm::createStringError("--checks='" + list + "' leaves no check to run");
  return checks;
}

llvm::Expected<std::optional<Extent>> readExtent(StringRef option, StringRef text,
                                                 const Extent &limits, int64_t mostInAll) {
  if (text.empty())
    return std::nullopt;
  llvm::SmallVector<StringRef> parts;
  llvm::SplitString(text, parts, ",x");
  Extent extent{1, 1, 1};
  bool isValid = !parts.empty() && parts.size() <= extent.size();
  for (size_t axis = 0; isValid && axis < parts.size(); ++axis)
    isValid = !parts[axis].getAsInteger(10, extent[axis]) && extent[axis] >= 1 &&
              extent[axis] <= limits[axis];
  if (!isValid || extent[0] * extent[1] * extent[2] > mostInAll)
    return llvm::createStringError(option + ": '" + text +
                                   "' is not one to three sizes that CUDA accepts, such as 16,16");
  return extent;
}

llvm::Error readPlace(StringRef place, Options &options) {
  const auto [file, line] = place.rsplit(':');
  if (line.getAsInteger(10, options.askedLine) || options.askedLine == 0)
    return llvm::createStringError("'" + place + "' is not a file and a line, such as scale.cu:14");
  options.command = Options::Command::Why;
  options.askedFile = realPath(file.str());
  if (options.project.paths.empty())
    options.project.paths.push_back(file.str());
  return llvm::Error::success();
}

/// The options that need a second look after parsing.
struct Words {
  std::optional<std::string> checks;
  std::string format = "text";
  std::string failOn = "warning";
  std::string colour = "auto";
  std::string block;
  std::string grid;
  std::string place;
  unsigned timeout = 0;
};

void addLintOptions(CLI::App &app, Options &options, Words &words) {
  app.add_option("PATH", options.project.paths, pathHelp);
  app.add_option("--checks", words.checks,
                 "Names or globs, separated by commas; a leading - removes")
      ->type_name("LIST");
  app.add_option("--format", words.format, "How to print findings")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  app.add_option("--fail-on", words.failOn, "The least severity that gives exit status 1")
      ->check(CLI::IsMember({"advice", "warning", "error", "never"}))
      ->capture_default_str();
  app.add_option("--color", words.colour, "When to colour the text")
      ->check(CLI::IsMember({"auto", "always", "never"}))
      ->capture_default_str();
  app.add_option("-p", options.project.databasePath,
                 "compile_commands.json or its folder, if it is not found by itself")
      ->type_name("DIR");
  app.add_option("--arch", options.project.architectures,
                 "Analyse for each of these, such as sm_80,sm_90")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  app.add_option("--block", words.block, "The block of kernels that have no launch in sight")
      ->type_name("X[,Y[,Z]]");
  app.add_option("--grid", words.grid, "The grid of those kernels")->type_name("X[,Y[,Z]]");
  app.add_option("--cuda-path", options.project.toolkitFolder,
                 "The CUDA toolkit, if it is not found by itself")
      ->type_name("DIR");
  app.add_flag("--no-toolkit", options.project.ignoresToolkit,
               "Use the built-in declarations of CUDA")
      ->excludes("--cuda-path");
  app.add_option("-j,--jobs", options.limits.processes,
                 "Files to lint at once; one a core by default")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  app.add_option("--timeout", words.timeout, "Give up on a file after this long")
      ->check(CLI::Range(1, 86400).description(""))
      ->type_name("SECONDS")
      ->capture_default_str();
  app.add_option("--memory-limit", options.limits.memoryMiB, "Give up on a file that needs more")
      ->check(CLI::Range(16, 1 << 24).description(""))
      ->type_name("MIB")
      ->capture_default_str();
  app.add_flag("--dump-trace", options.dumpsTrace,
               "Print what the evaluator saw, and run no checks");
}

} // namespace

ExitStatus fail(const llvm::Twine &message) {
  llvm::errs() << "warplint: error: " << message << '\n';
  return ExitStatus::Trouble;
}

std::variant<Options, ExitStatus> parseOptions(int argc, char **argv) {
  Options options;
  options.limits.processes = llvm::hardware_concurrency().compute_thread_count();
  Words words;
  words.timeout = static_cast<unsigned>(options.limits.time.count());
  char **const end = argv + argc;
  char **const separator = std::find(argv, end, StringRef("--"));
  options.project.compilerFlags.assign(separator == end ? end : separator + 1, end);

  CLI::App app("Finds mistakes in CUDA code. Flags for nvcc or Clang go after '--'.", "warplint");
  app.set_version_flag("--version", "warplint " WARPLINT_VERSION);
  app.footer(examples);
  app.require_subcommand(0, 1);
  addLintOptions(app, options, words);
  const CLI::App *list = app.add_subcommand("checks", "List the checks")->footer("");
  CLI::App *explain =
      app.add_subcommand("explain", "Show a check's page of the manual")->footer("");
  CLI::App *doctor = app.add_subcommand(
      "doctor", "Show the toolkit, database, flags and GPU, and why a file is partial");
  doctor->footer("It takes the options of the main command too.")
      ->fallthrough()
      ->add_option("PATH", options.project.paths, pathHelp);
  CLI::App *why = app.add_subcommand("why", "Say what is known about the accesses on a line");
  CLI::App *probe = app.add_subcommand(
      "probe", "Lint, then compile and run the kernels to put the findings to the test");
  probe->footer("It takes the options of the main command too.")
      ->fallthrough()
      ->add_option("PATH", options.project.paths, pathHelp);
  CLI::App *merge = app.add_subcommand("merge", "Print findings files as one report");
  merge->footer("It takes --format, --fail-on and --color.")
      ->fallthrough()
      ->add_option("FILE", options.project.paths, "Written by --format=json or by warplint-probe")
      ->required();
  why->footer("It takes the options of the main command too.")->fallthrough();
  why->add_option("FILE:LINE", words.place, "The line")->required();
  why->add_option("PATH", options.project.paths,
                  "For a line in a header, the files that include it");
  explain->add_option("CHECK", words.checks, "The check's name")->required();
  try {
    app.parse(static_cast<int>(separator - argv), argv);
  } catch (const CLI::Success &request) {
    app.exit(request);
    return ExitStatus::Clean;
  } catch (const CLI::ParseError &error) {
    return fail(llvm::Twine(error.what()) + "\nRun 'warplint --help' for the options.");
  }

  if (list->parsed()) {
    options.command = Options::Command::ListChecks;
    words.checks = words.checks.value_or("*");
  }
  if (explain->parsed())
    options.command = Options::Command::Explain;
  if (doctor->parsed())
    options.command = Options::Command::Doctor;
  if (probe->parsed())
    options.command = Options::Command::Probe;
  if (merge->parsed())
    options.command = Options::Command::Merge;
  if (why->parsed())
    if (llvm::Error error = readPlace(words.place, options))
      return fail(toString(std::move(error)));
  options.format = words.format == "json" ? Options::Format::Json : Options::Format::Text;
  options.failOn = severityNamed(words.failOn);
  if (words.colour != "auto")
    options.useColour = words.colour == "always";
  options.limits.time = std::chrono::seconds(words.timeout);
  if (llvm::Error error = selectChecks(words.checks).moveInto(options.checks))
    return fail(toString(std::move(error)));
  if (llvm::Error error = readExtent("--block", words.block, maxBlockExtent, maxThreadsPerBlock)
                              .moveInto(options.assumed.block))
    return fail(toString(std::move(error)));
  if (llvm::Error error =
          readExtent("--grid", words.grid, maxGridExtent, INT64_MAX).moveInto(options.assumed.grid))
    return fail(toString(std::move(error)));
  if (options.dumpsTrace || why->parsed())
    options.checks.clear();
  return options;
}

} // namespace warplint
