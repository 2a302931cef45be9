#include "Verdicts.h"

#include "finding/Json.h"

#include <CLI/CLI.hpp>

#include <csignal>
#include <fstream>
#include <iostream>

namespace warplint::probe {
namespace {

namespace fs = std::filesystem;

constexpr int trouble = 2;

void printTable(Bench &bench) {
  struct Row {
    const char *key;
    const char *label;
    const char *format;
  };
  constexpr std::array rows = std::to_array<Row>({
      {"global", "Latency of global memory, past the caches", "%.0f cycles"},
      {"shared", "Latency of shared memory", "%.0f cycles"},
      {"local", "Latency of local memory, in the cache", "%.0f cycles"},
      {"banks1", "Shared load with no conflict", "%.1f cycles a request"},
      {"banks2", "Shared load with a 2-way conflict", "%.1f cycles a request"},
      {"banks32", "Shared load with a 32-way conflict", "%.1f cycles a request"},
      {"sectors2", "Global load of every 2nd float", "%.1f times a packed one"},
      {"sectors8", "Global load of every 8th float", "%.1f times a packed one"},
      {"sectors32", "Global load of every 32nd float", "%.1f times a packed one"},
      {"array", "48 floats indexed at run time", "%.1f times registers"},
      {"spill", "48 floats with 32 registers", "%.1f times registers"},
      {"block33", "Blocks of 33", "%.2f times whole warps"},
      {"block1000", "Blocks of 1,000", "%.2f times whole warps"},
  });
  Answers answers = answersOf(bench.carryOut(Task::ReferenceTable, {}, bench.reference()));
  std::cout << "| " << bench.card() << " | Measured |\n| --- | --- |\n";
  for (const Row &row : rows) {
    std::array<char, 64> value{};
    std::snprintf(value.data(), value.size(), row.format,
                  std::strtod(answers[row.key].c_str(), nullptr));
    std::cout << "| " << row.label << " | " << value.data() << " |\n";
  }
  std::cout << "| A block of 1,025 | `" << answers["rejection"] << "` |\n";
}

void probeReport(Bench &bench, Report &report) {
  // An earlier probe's own findings are made again, or not.
  std::erase_if(report.findings,
                [](const Finding &finding) { return finding.probe && !finding.replay; });
  for (Finding &finding : report.findings)
    if (finding.replay)
      finding.probe = probeFinding(bench, report, finding);
  const auto isOn = [&](const std::string &check) {
    return std::ranges::count(report.checks, check) > 0;
  };
  for (FileSummary &file : report.files) {
    if (file.instances.empty() || (!isOn("cuda-register-spill") && !isOn("cuda-invalid-launch")))
      continue;
    try {
      std::ranges::copy_if(askCompiler(bench, file), std::back_inserter(report.findings),
                           [&](const Finding &found) { return isOn(found.check); });
    } catch (const Obstacle &obstacle) {
      file.markPartial(std::string("its registers were not checked: ") + obstacle.what());
    }
  }
  mergeFindings(report.findings);
}

/// The file is replaced whole or not at all.
void writeReport(const Report &report, const fs::path &path) {
  if (path.empty()) {
    if (!(std::cout << toJson(report) << std::flush))
      throw Obstacle("the output could not be written");
    return;
  }
  std::error_code error;
  const bool isSpecial = fs::exists(path, error) && !fs::is_regular_file(path, error);
  const fs::path draft = isSpecial ? path : fs::path(path.string() + ".part");
  const bool isWritten =
      static_cast<bool>(std::ofstream(draft, std::ios::binary) << toJson(report) << std::flush);
  if (!isSpecial && isWritten)
    fs::rename(draft, path);
  else if (!isSpecial)
    fs::remove(draft, error);
  if (!isWritten)
    throw Obstacle("'" + path.string() + "' could not be written");
}

int runCommandLine(int argc, char **argv) {
  Settings settings;
  std::string findings;
  fs::path output;
  fs::path root = ".";
  auto seconds = static_cast<unsigned>(settings.replay.time.count());
  CLI::App app(
      "Puts warplint's findings to the test. It compiles and runs the code that they are about.",
      "warplint-probe");
  app.set_version_flag("--version", "warplint-probe " WARPLINT_VERSION);
  app.add_option("FINDINGS", findings, "Written by 'warplint --format=json'");
  app.add_option("-o,--output", output,
                 "Where to write them with verdicts; standard output by default")
      ->type_name("FILE");
  app.add_option("--root", root, "The folder that warplint was run in")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
  app.add_option("--timeout", seconds, "Give up on a replay after this long")
      ->check(CLI::Range(1, 86400).description(""))
      ->type_name("SECONDS")
      ->capture_default_str();
  app.add_flag("!--no-gpu", settings.usesGpu, "Only ask the compiler");
  app.add_flag("!--no-sanitizer", settings.usesSanitizer, "Use guard pages, not compute-sanitizer");
  app.add_flag("!--no-counters", settings.usesCounters, "Do not use ncu");
  const CLI::App *table =
      app.add_subcommand("reference", "Print what each pitfall costs on this card");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    return app.exit(request);
  }
  settings.replay.time = std::chrono::seconds(seconds);
  output = output.empty() ? output : fs::absolute(output);
  Bench bench(settings);
  if (table->parsed()) {
    printTable(bench);
    return 0;
  }
  if (findings.empty())
    throw Obstacle("name a findings file, or 'reference'; --help has the options");
  std::variant<Report, std::string> report = readReport(findings);
  if (const auto *cause = std::get_if<std::string>(&report))
    throw Obstacle(*cause);
  fs::current_path(root);
  probeReport(bench, std::get<Report>(report));
  writeReport(std::get<Report>(report), output);
  return 0;
}

} // namespace
} // namespace warplint::probe

int main(int argc, char **argv) {
  using namespace warplint::probe;
  try {
    const std::optional<int> status = runAsChild({argv + 1, argv + argc});
    return status ? *status : runCommandLine(argc, argv);
  } catch (const Interrupted &interrupted) {
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const std::exception &error) {
    std::cerr << "warplint-probe: error: " << error.what() << '\n';
  }
  return trouble;
}
