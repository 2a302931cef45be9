#include "Bench.h"

#include "Reference.h"
#include "finding/Json.h"

namespace warplint::probe {

template <typename Value>
const Value &Bench::once(Attempt<Value> &attempt, const std::function<Value()> &make) {
  try {
    if (attempt.index() == 0)
      attempt = make();
  } catch (const Obstacle &obstacle) {
    attempt = obstacle.what();
  }
  if (const auto *cause = std::get_if<std::string>(&attempt))
    throw Obstacle(*cause);
  return std::get<Value>(attempt);
}

const Answers &Bench::description() {
  return once<Answers>(gpu, [&] {
    if (!settings.usesGpu)
      throw Obstacle("it needs a GPU, and --no-gpu was given");
    return answersOf(run(childCommand(Task::DescribeCard, "", "", ""), Limits()));
  });
}

const std::string &Bench::card() { return description().at("name"); }

bool Bench::hasCard() {
  try {
    return !card().empty();
  } catch (const Obstacle &) {
    return false;
  }
}

const Cubin &Bench::cubinOf(const FileSummary &file) {
  return once<Cubin>(cubins[file.path], [&] {
    if (!file.hashes.contains(file.path))
      throw Obstacle("the findings file has no hash of '" + file.path + "'");
    for (const auto &[path, hash] : file.hashes)
      if (const std::string now = hashOfFile(path); now.empty() || now != hash)
        throw Obstacle(
            "'" + path +
            (now.empty() ? "' cannot be read; run the probe where warplint was run, or give --root"
                         : "' has changed since it was linted"));
    const std::string linted = file.arch.substr(file.arch.rfind(',') + 1);
    const std::string present = hasCard() ? "sm_" + description().at("architecture") : linted;
    // A suffix, as in sm_90a, switches on features that the code may need.
    const bool isVariant = linted.size() == present.size() + 1 && linted.starts_with(present);
    return compile(file.path, file.flags, isVariant ? linted : present, scratch, settings.compiler);
  });
}

const Cubin &Bench::reference() {
  return once<Cubin>(referenceKernels, [&] {
    const std::string architecture = "sm_" + description().at("architecture");
    return compile(scratch.write(".cu", referenceSource), {"-std=gnu++17"}, architecture, scratch,
                   settings.compiler);
  });
}

Outcome Bench::carryOut(Task task, const Finding &finding, const Cubin &cubin,
                        const std::string &symbol, std::vector<std::string> tool) {
  card();
  if (cubin.hasManagedVariables())
    throw Obstacle("its file has '__managed__' variables, and the probe never uses managed memory");
  Report job;
  job.findings.push_back(finding);
  const std::vector<std::string> child =
      childCommand(task, scratch.write(".json", toJson(job)), cubin.path, symbol);
  tool.insert(tool.end(), child.begin(), child.end());
  return run(tool, settings.replay);
}

} // namespace warplint::probe
