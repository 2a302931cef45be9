#include "cli/Options.h"

#include "cache/Store.h"
#include "cli/Completion.h"
#include "project/Files.h"
#include "report/Entries.h"
#include "report/SourceLines.h"
#include "rules/Check.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>

namespace warplint {
namespace {

using llvm::StringRef;

constexpr const char *examples = R"(Examples:
  warplint                                   lint the current folder
  warplint src/scale.cu -- -Iinclude -arch=sm_90
  warplint --write-baseline baseline.json    accept what is there today
  warplint --baseline baseline.json          and report only what is new
  warplint --since origin/main --format=github
  warplint --diff --unsafe-fixes             show what could be fixed
  warplint --checks='-cuda-unchecked-*' --format=html > report.html
  warplint kernels src/scale.cu              occupancy and the cost of each access
  warplint explain bank-conflict

What follows -- is nvcc's or Clang's flags, for every file.
Settings can live in .warplint.yaml; the command line wins.
Exit status: 0 clean, 1 findings at or above --fail-on, 2 a wrong call or a file that failed.)";

constexpr const char *pathHelp = "Files or folders; the current folder if there are none";

/// The options that need a second look after parsing.
struct Words {
  std::optional<std::string> checks;
  std::string colour = "auto";
  std::string block;
  std::string grid;
  std::optional<std::string> largestInput;
  std::string place;
  std::string shard;
  std::string shell;
  std::string cacheFolder;
  bool skipsCache = false;
  unsigned timeout = 0;
};

std::optional<Extent> readExtent(StringRef option, StringRef text, const Extent &limits,
                                 int64_t mostInAll) {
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
    throw std::runtime_error(
        (option + ": '" + text + "' is not one to three sizes that CUDA accepts, such as 16,16")
            .str());
  return extent;
}

int64_t readLargestInput(StringRef text) {
  int64_t count = 0;
  if (text.getAsInteger(10, count) || count < 1)
    throw std::runtime_error("--largest-input: '" + text.str() +
                             "' is not a number of elements, such as 8589934592");
  return count;
}

void readPlace(StringRef place, Options &options) {
  const auto [file, line] = place.rsplit(':');
  if (line.getAsInteger(10, options.askedLine) || options.askedLine == 0)
    throw std::runtime_error("'" + place.str() + "' is not a file and a line, such as scale.cu:14");
  options.keepsVerdicts = true;
  options.askedFile = realPath(file.str());
  if (options.project.paths.empty())
    options.project.paths.push_back(file.str());
}

std::pair<unsigned, unsigned> readShard(StringRef text) {
  const auto [left, right] = text.split('/');
  unsigned index = 0;
  unsigned count = 0;
  if (left.getAsInteger(10, index) || right.getAsInteger(10, count) || index < 1 || index > count)
    throw std::runtime_error("--shard: '" + text.str() +
                             "' is not I/N with I from 1 to N, such as 2/4");
  return {index, count};
}

void readChecks(const std::optional<std::string> &list, Options &options) {
  ProjectOptions &project = options.project;
  for (const Check &check : allChecks()) {
    project.catalogue.all.emplace(check.name);
    if (check.isOnByDefault)
      project.catalogue.defaults.emplace(check.name);
  }
  if (!list)
    return;
  project.checks = splitList(*list);
  if (options.command == Options::Command::Explain)
    for (std::string &name : *project.checks)
      if (project.catalogue.matching(name).empty() &&
          !project.catalogue.matching("cuda-" + name).empty())
        name.insert(0, "cuda-");
  if (const std::string problem = project.catalogue.problemIn(*project.checks); !problem.empty())
    throw std::runtime_error(problem);
  if (project.catalogue.select(project.catalogue.defaults, *project.checks).empty())
    throw std::runtime_error("--checks='" + *list + "' leaves no check to run");
}

/// Refuses what the command would ignore, or could only get wrong.
void refuseMisplaced(const Words &words, const Options &options) {
  using Command = Options::Command;
  const auto refuseIf = [](bool isMisplaced, const char *message) {
    if (isMisplaced)
      throw std::runtime_error(message);
  };
  const bool repairs = options.fixes || options.printsDiff || !options.exportPath.empty();
  refuseIf(options.takesUnsafeFixes && !repairs,
           "--unsafe-fixes needs --fix, --diff or --export-fixes");
  refuseIf(repairs && options.command != Command::Lint,
           "--fix, --diff and --export-fixes belong to the main command");
  refuseIf(options.command == Command::Merge &&
               (words.checks || options.shard || !options.since.empty()),
           "--checks, --shard and --since belong to the runs that write the findings files");
  refuseIf(options.keepsVerdicts && options.command != Command::Why && options.format != "json",
           "--verdicts needs --format=json; 'warplint why' prints those of one line");
  const bool isReport = options.command == Command::Kernels;
  refuseIf(isReport && !hasKernelFormat(options), "'kernels' takes --format=text, json or html");
  refuseIf(isReport &&
               (options.failOn || !options.baseline.empty() || options.prunesBaseline ||
                !options.baselineToWrite.empty() || !options.since.empty() || options.dumpsTrace),
           "'kernels' is a report and no gate, so it takes no --fail-on, --since, --dump-trace or "
           "baseline");
  const bool hasNoFindings = options.onlyLooks() || options.command == Command::Doctor;
  refuseIf(hasNoFindings && (options.format != "text" || options.prunesBaseline ||
                             !options.baselineToWrite.empty()),
           "--format, --write-baseline and --prune-baseline need findings, which 'why', 'doctor' "
           "and --dump-trace do not give");
}

void readWords(const Words &words, Options &options) {
  readChecks(words.checks, options);
  options.describesKernels = options.command == Options::Command::Kernels;
  if (options.command == Options::Command::Why)
    readPlace(words.place, options);
  if (!words.shard.empty())
    options.shard = readShard(words.shard);
  if (words.colour != "auto")
    options.useColour = words.colour == "always";
  if (!words.skipsCache)
    options.cacheFolder = words.cacheFolder.empty() ? Store::defaultFolder()
                                                    : std::filesystem::path(words.cacheFolder);
  options.limits.time = std::chrono::seconds(words.timeout);
  options.assumed = {readExtent("--block", words.block, maxBlockExtent, maxThreadsPerBlock),
                     readExtent("--grid", words.grid, maxGridExtent, INT64_MAX)};
  if (words.largestInput)
    options.largestInput = readLargestInput(*words.largestInput);
  options.showsProgress = isTerminal(llvm::errs());
  refuseMisplaced(words, options);
}

void addOutputOptions(CLI::App &app, Options &options, Words &words) {
  app.option_defaults()->group("What to report");
  app.add_option("--checks", words.checks,
                 "Names or globs, separated by commas; a leading - removes")
      ->type_name("LIST");
  app.add_option("--config", options.project.configurationPath,
                 "Use this file, not the nearest .warplint.yaml")
      ->type_name("FILE");
  app.add_option("--format", options.format, "How to print findings")
      ->check(CLI::IsMember({"text", "json", "sarif", "github", "gitlab", "html"}))
      ->capture_default_str();
  app.add_flag("--verdicts", options.keepsVerdicts,
               "Try to prove the code right, and add each verdict to the JSON");
  app.add_option("--color", words.colour, "When to colour the text")
      ->check(CLI::IsMember({"auto", "always", "never"}))
      ->capture_default_str();

  app.option_defaults()->group("Gate");
  app.add_option("--fail-on", options.failOn,
                 "The least severity that gives exit status 1; warning by default")
      ->check(CLI::IsMember({"advice", "warning", "error", "never"}));
  app.add_flag("--fail-on-partial", options.failsOnPartial,
               "Fail if a file is only partly analysed");
  app.add_option("--baseline", options.baseline, "Hide the findings that this baseline holds")
      ->type_name("FILE");
  app.add_flag("--no-baseline", options.ignoresBaseline, "Do not use the configuration's baseline")
      ->excludes("--baseline");
  CLI::Option *write = app.add_option("--write-baseline", options.baselineToWrite,
                                      "Accept today's findings into this baseline")
                           ->type_name("FILE");
  CLI::Option *prune = app.add_flag("--prune-baseline", options.prunesBaseline,
                                    "Drop the baseline's entries that no longer occur")
                           ->excludes(write);
  app.add_option("--since", options.since,
                 "Report only what touches lines changed since this revision")
      ->type_name("REV")
      ->excludes(write)
      ->excludes(prune);
  app.add_flag("--skip-third-party", options.project.skipsThirdParty,
               "Pass over files in third-party folders even if they are named");
  app.add_option("--shard", words.shard, "Lint one of N parts, for 'warplint merge'")
      ->type_name("I/N");

  app.option_defaults()->group("Fixes");
  CLI::Option *fix =
      app.add_flag("--fix", options.fixes, "Apply the safe fixes, and report what is left");
  CLI::Option *diff = app.add_flag("--diff", options.printsDiff, "Print them as a patch instead")
                          ->excludes(fix)
                          ->excludes(write)
                          ->excludes(prune);
  app.add_option("--export-fixes", options.exportPath,
                 "Write them for clang-apply-replacements instead")
      ->type_name("FILE")
      ->excludes(fix)
      ->excludes(diff);
  app.add_flag("--unsafe-fixes", options.takesUnsafeFixes,
               "Also those that change behaviour or synchronisation");
}

void addAnalysisOptions(CLI::App &app, Options &options, Words &words) {
  app.option_defaults()->group("How the code is compiled");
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
  app.add_option("--largest-input", words.largestInput,
                 "Warn of launches that break with fewer elements than this")
      ->type_name("N");
  app.add_option("--cuda-path", options.project.toolkitFolder,
                 "The CUDA toolkit, if it is not found by itself")
      ->type_name("DIR");
  app.add_flag("--no-toolkit", options.project.ignoresToolkit,
               "Use the built-in declarations of CUDA")
      ->excludes("--cuda-path");

  app.option_defaults()->group("Time and space");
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
  app.add_option("--cache-dir", words.cacheFolder, "Keep the cache here, not in ~/.cache/warplint")
      ->type_name("DIR");
  app.add_option("--cache-size", options.cacheMiB, "Trim the cache to this")
      ->check(CLI::Range(1, 1 << 24).description(""))
      ->type_name("MIB")
      ->capture_default_str();
  app.add_flag("--no-cache", words.skipsCache, "Neither read nor write the cache");
  app.add_flag("--profile", options.profiles, "Show where the time went");
  app.add_flag("--dump-trace", options.dumpsTrace,
               "Print what the evaluator saw, and run no checks");
}

void addCommands(CLI::App &app, Options &options, Words &words) {
  using Command = Options::Command;
  constexpr const char *shared = "It takes the options of the main command too.";
  const auto add = [&](Command command, const char *name, const char *description,
                       const char *footer) {
    return app.add_subcommand(name, description)
        ->footer(footer)
        ->fallthrough(*footer != '\0')
        ->callback([&options, command] { options.command = command; });
  };
  add(Command::ListChecks, "checks", "List the checks", "");
  add(Command::Explain, "explain", "Show a check's page of the manual", "")
      ->add_option("CHECK", words.checks, "The check's name, with or without 'cuda-'")
      ->required();
  add(Command::Doctor, "doctor",
      "Show the toolkit, database, flags and GPU, and why a file is partial", shared)
      ->add_option("PATH", options.project.paths, pathHelp);
  CLI::App *why = add(Command::Why, "why",
                      "Give each check's verdict on a line, and what is known there", shared);
  why->add_option("PLACE", words.place, "The line, as FILE:LINE")->required();
  why->add_option("PATH", options.project.paths,
                  "For a line in a header, the files that include it");
  CLI::App *kernels = add(
      Command::Kernels, "kernels",
      "Report each kernel's launches, occupancy, size limits, access costs and verdicts", shared);
  kernels->add_option("PATH", options.project.paths, pathHelp);
  kernels->add_flag("--probe", options.probes,
                    "Add registers and spills with nvcc, and times with a GPU");
  add(Command::Probe, "probe",
      "Lint, then compile and run the kernels to put the findings to the test", shared)
      ->add_option("PATH", options.project.paths, pathHelp);
  add(Command::Merge, "merge", "Print findings files as one report",
      "It takes --format, --color, --fail-on, --fail-on-partial and the options for baselines.")
      ->add_option("FILE", options.project.paths, "Written by --format=json or by warplint-probe")
      ->required();
  add(Command::Serve, "lsp", "Run the language server on standard input and output", shared)
      ->add_flag("--stdio")
      ->description("The only transport; some editors pass this");
  app.add_subcommand("completion", "Print a completion script for a shell")
      ->footer("")
      ->add_option("SHELL", words.shell, "The shell")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
}

CommandLine describeCommandLine(const CLI::App &app, const CheckSet &checks) {
  CommandLine line{{}, {}, llvm::join(checks, " ")};
  for (const CLI::App *command : app.get_subcommands(nullptr))
    line.commands.emplace_back(command->get_name(), command->get_description());
  for (const CLI::Option *option : app.get_options(std::mem_fn(&CLI::Option::nonpositional))) {
    const std::string type = option->get_type_name();
    const std::string name = option->get_name();
    line.options.push_back(
        {name, option->get_description(), option->get_items_expected_max() > 0,
         name == "--checks"
             ? line.checks
             : llvm::join(splitList(StringRef(type).split('{').second.rtrim('}')), " ")});
  }
  return line;
}

} // namespace

bool hasKernelFormat(const Options &options) {
  return options.format == "text" || options.format == "json" || options.format == "html";
}

ExitStatus fail(const llvm::Twine &message) {
  const std::string text = message.str();
  llvm::errs() << "warplint: error: ";
  for (const StringRef line : splitLines(text))
    llvm::errs() << show(line).text << '\n';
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
  // Newer versions of CLI11 refuse a subcommand's PATH once the main command has one.
  addCommands(app, options, words);
  app.add_option("PATH", options.project.paths, pathHelp);
  addOutputOptions(app, options, words);
  addAnalysisOptions(app, options, words);
  try {
    app.parse(static_cast<int>(separator - argv), argv);
  } catch (const CLI::Success &request) {
    app.exit(request);
    return ExitStatus::Clean;
  } catch (const CLI::ParseError &error) {
    return fail(llvm::Twine(error.what()) + "\nRun 'warplint --help' for the options.");
  }
  readWords(words, options);
  if (words.shell.empty())
    return options;
  llvm::outs() << completionScript(words.shell,
                                   describeCommandLine(app, options.project.catalogue.all));
  return ExitStatus::Clean;
}

} // namespace warplint
