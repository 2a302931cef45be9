// Brings the analyses of some files up to date: parses what they link to, links, and analyses
// callers first. Each step is taken from the cache where it can be.
#pragma once

#include "finding/Report.h"
#include "run/Order.h"
#include "run/Tasks.h"

namespace warplint {

using Units = llvm::SetVector<const Unit *>;

/// Adds all that may call them, or that they may call, directly or not.
void addCallers(Units &units);
void addCallees(Units &units);

class Analyses {
public:
  explicit Analyses(const LintOptions &options);

  /// Also for the units whose walks may enter these.
  llvm::MapVector<const Unit *, PartResult> of(const Units &units);
  /// What its parse showed, once it has had one.
  PartResult parseOf(const Unit &unit) const;
  /// Runs repairPart() for each unit.
  std::map<const Unit *, PartResult>
  repair(const std::map<const Unit *, std::vector<Report>> &jobs);
  /// Whatever includes the file will be parsed again.
  void forget(const std::filesystem::path &real);

  /// The units of which something was not in the cache.
  Units fresh;

private:
  struct Linked;

  /// Runs tasks in workers. One that crashes, or that `done` refuses, is tried again with no cache.
  void perform(size_t tasks, llvm::function_ref<std::string(size_t, const Store *)> task,
               llvm::function_ref<bool(size_t, const WorkerResult &)> done);
  void parseAll(const Units &units);
  /// It may hold more units than these.
  Linked &link(const Units &units);
  void analyseRound(llvm::ArrayRef<Turn> round, Linked &linked);
  /// Its report may be still packed.
  std::optional<PartResult> findResult(const std::string &key) const;

  const LintOptions &options;
  std::optional<Store> store;
  std::map<Part, StoredParse> parses;
  std::shared_ptr<Linked> latest;
  /// By key, so that rounds of fixes need no cache.
  std::map<std::string, PartResult> results;
};

} // namespace warplint
