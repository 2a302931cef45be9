// What the probe works with: the card, the compiler, and child processes.
#pragma once

#include "compile/Compiler.h"
#include "gpu/Job.h"

#include <memory>
#include <semaphore>
#include <thread>

namespace warplint::probe {

struct Settings {
  Limits replay;
  unsigned jobs = std::max(std::thread::hardware_concurrency(), 1U);
  /// Empty for no cache.
  std::filesystem::path cacheFolder;
  bool usesGpu = true;
  bool usesSanitizer = true;
  bool usesCounters = true;
};

/// A fault that the experiment is not about has ended the kernel.
struct Stopped : Obstacle {
  explicit Stopped(const std::string &error) : Obstacle("the kernel stops with " + error) {}
};

/// A program that a child runs under.
struct Tool {
  std::vector<std::string> command;
  /// Whether its output so far is all that is wanted.
  std::function<bool(const std::string &)> hasSaidEnough;
  /// A run that takes longer is started once more, with the whole time limit.
  std::chrono::seconds usualTime = std::chrono::seconds::max();
};

/// A job that is over. The files of its outputs go with it.
struct Finished {
  /// With what a tool has printed.
  Outcome outcome;
  std::unique_ptr<TemporaryFolder> folder;
  std::optional<JobResult> answer;

  /// Throws an Obstacle if the child met one, or did not finish.
  const JobResult &result() const;
  const std::vector<PassResult> &passes() const { return result().passes; }
  const PassResult &last() const { return passes().back(); }
  /// Throws one too if a launch is rejected, and Stopped after a fault.
  void requireClean() const;
  const std::vector<PassResult> &cleanPasses() const {
    requireClean();
    return passes();
  }
};

/// Each question throws an Obstacle that says what is missing, every time that it is asked. Threads
/// may share it.
class Bench {
  Scratch scratch;
  Cache cache;

public:
  Bench(const Settings &settings, const Report &report)
      : cache(settings.cacheFolder, scratch), settings(settings), report(report),
        compiler(cache, report) {}

  const Settings settings;
  const Report &report;
  Compiler compiler;
  /// One GPU serves one profiler at a time.
  std::mutex profiler;
  /// The results of jobs that many findings share.
  Memo<JobResult> measured;

  /// The GPU's name.
  const std::string &card() { return description().card; }
  bool hasCard();
  int64_t multiprocessors();
  /// For the card, or with none for the architecture that the file was linted for.
  const Build &build(const std::string &path, const Fix *fix = nullptr);
  std::string reference();
  /// In a child, under `tool` if one is given.
  Finished carryOut(const Job &job, const Tool &tool = {});

private:
  const JobResult &description();
  std::string architecture();
  Finished runChild(const Job &job, const Tool &tool, Limits limits);

  /// Each child's context takes some hundred MiB of the card.
  std::counting_semaphore<> contexts{8};
};

} // namespace warplint::probe
