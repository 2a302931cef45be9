#include "Bench.h"

#include "gpu/Child.h"
#include "gpu/Reference.h"

#include <algorithm>

namespace warplint::probe {

const JobResult &Finished::result() const {
  if (!answer)
    throw Obstacle("the replay " + (outcome.failure.empty() ? "gave no answer" : outcome.failure));
  if (!answer->obstacle.empty())
    throw Obstacle(answer->obstacle);
  return *answer;
}

void Finished::requireClean() const {
  if (!last().rejection.empty())
    throw Obstacle("its launch fails with " + last().rejection);
  if (!last().fault.empty())
    throw Stopped(last().fault);
}

Finished Bench::runChild(const Job &job, const Tool &tool, Limits limits) {
  Finished finished{.folder = std::make_unique<TemporaryFolder>(scratch.newFile(""))};
  const JobFiles files{finished.folder->path};
  files.write(job);
  std::vector<std::string> command = tool.command;
  std::ranges::copy(childCommand(files), std::back_inserter(command));
  contexts.acquire();
  const std::shared_ptr<void> release(nullptr, [this](void *) { contexts.release(); });
  limits.pausedWhile = files.waiting();
  limits.endsEarly = tool.hasSaidEnough;
  finished.outcome = run(command, limits);
  if (files.hasResult())
    finished.answer = files.readResult();
  return finished;
}

Finished Bench::carryOut(const Job &job, const Tool &tool) {
  card();
  if (tool.usualTime < settings.replay.time) {
    Limits limits = settings.replay;
    limits.time = tool.usualTime;
    if (Finished first = runChild(job, tool, limits); !first.outcome.hasTimedOut)
      return first;
  }
  return runChild(job, tool, settings.replay);
}

const JobResult &Bench::description() {
  return measured.get("card", [&] {
    if (!settings.usesGpu)
      throw Obstacle("it needs a GPU, and --no-gpu was given");
    return runChild({Job::DescribeCard}, {}, {}).result();
  });
}

bool Bench::hasCard() {
  try {
    return !card().empty();
  } catch (const Obstacle &) {
    return false;
  }
}

int64_t Bench::multiprocessors() {
  return static_cast<int64_t>(description().numbers.at("multiprocessors"));
}

std::string Bench::architecture() {
  return "sm_" + std::to_string(static_cast<int>(description().numbers.at("architecture")));
}

const Build &Bench::build(const std::string &path, const Fix *fix) {
  for (const std::vector<FileSummary> *files : {&report.files, &report.linkedFiles}) {
    const auto file = std::ranges::find(*files, path, &FileSummary::path);
    if (file == files->end())
      continue;
    const std::string linted = file->arch.substr(file->arch.rfind(',') + 1);
    const std::string present = hasCard() ? architecture() : linted;
    // A suffix, as in sm_90a, switches on features that the code may need.
    const bool isVariant = linted.size() == present.size() + 1 && linted.starts_with(present);
    return compiler.build(*file, isVariant ? linted : present, fix);
  }
  throw Obstacle("the findings file does not list '" + path + "'");
}

std::string Bench::reference() { return compiler.buildText(referenceSource, architecture()).path; }

} // namespace warplint::probe
