#include "gpu/Child.h"

#include "gpu/Launcher.h"
#include "gpu/Reference.h"
#include "system/Text.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/file.h>

namespace warplint::probe {
namespace {

constexpr std::string_view childFlag = "--child";
/// A job that needs more than this share of the card's memory runs alone.
constexpr int64_t sharers = 32;

/// The lock ends with the process.
void awaitTurn(const JobFiles &files, bool isAlone) {
  writeFile(files.waiting(), "");
  const int turn = open(files.turn().c_str(), O_CREAT | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (turn < 0 || flock(turn, isAlone ? LOCK_EX : LOCK_SH) != 0)
    throw Obstacle("'" + files.turn().string() + "' could not be locked");
  remove(files.waiting());
}

void carryOut(const JobFiles &files, JobResult &result) {
  const Job job = files.readJob();
  Driver driver;
  if (job.task == Job::DescribeCard) {
    result.card = driver.name();
    result.numbers = {{"architecture", driver.architecture()},
                      {"multiprocessors", driver.multiprocessors()}};
    return;
  }
  const int64_t needed = Buffers::bytesFor(job);
  const int64_t memory = driver.memoryBytes();
  if (needed > memory / 8 * 7)
    throw Obstacle("its buffers need " + spell(static_cast<double>(needed) / (1 << 30)) +
                   " GiB, which the card does not have");
  driver.makeContext();
  awaitTurn(files, job.task != Job::Launch || needed > memory / sharers ||
                       std::ranges::any_of(job.passes, &Pass::isTimed));
  if (job.task == Job::Launch) {
    Launcher launcher(driver, job, files.folder);
    for (const Pass &pass : job.passes)
      if (!result.passes.emplace_back(launcher.run(pass)).error().empty())
        break;
    return;
  }
  driver.load(job.reference);
  const Reference reference(driver);
  result.numbers = job.task == Job::TimePattern ? reference.timePattern(job) : reference.table();
  if (job.task == Job::ReferenceTable)
    result.rejection = driver.tryLaunch(driver.kernel("nothing"), {1, 1, 1}, {1025, 1, 1}, 0, {});
}

} // namespace

std::vector<std::string> childCommand(const JobFiles &files) {
  return {std::filesystem::read_symlink("/proc/self/exe"), std::string(childFlag), files.folder};
}

std::optional<int> runAsChild(const std::vector<std::string> &arguments) {
  if (arguments.size() != 2 || arguments[0] != childFlag)
    return std::nullopt;
  const JobFiles files{arguments[1]};
  JobResult result;
  try {
    carryOut(files, result);
  } catch (const std::exception &error) {
    result.obstacle = error.what();
  }
  files.write(result);
  return 0;
}

} // namespace warplint::probe
