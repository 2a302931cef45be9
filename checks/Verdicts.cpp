#include "Verdicts.h"

#include "engine/decide/Doubts.h"
#include "engine/decide/Exemptions.h"
#include "engine/decide/prove/Proofs.h"

#include <llvm/ADT/StringSet.h>

namespace warplint {
namespace {

using llvm::formatv;

constexpr std::array<std::string_view, 6> kindNames{"cap",        "sample",   "opaque",
                                                    "unmodelled", "unparsed", "exempt"};

std::string describeExemption(std::string_view name) {
  const std::string_view reason = reasonForExemption(name);
  return std::string(name) + (reason.empty() ? "" : ": ") + std::string(reason);
}

/// One remark for all of a sort, so that a file has few.
void addFolded(FileSummary &summary, const char *what, std::vector<PlacedVerdict> unknowns,
               bool isCode = false) {
  llvm::StringSet<> told(llvm::from_range, summary.remarks);
  for (const PlacedVerdict &earlier : summary.unknowns)
    told.insert(earlier.reason);
  mergeVerdicts(unknowns);
  llvm::append_range(summary.unknowns, unknowns);
  // Code that did not parse is among the file's reasons already, and most files call a library.
  llvm::erase_if(unknowns, [&](const PlacedVerdict &one) {
    return (isCode && one.kind != kindNames[Reason::Cap]) ||
           one.kind == kindNames[Reason::Unparsed] || told.contains(one.reason);
  });
  if (unknowns.empty())
    return;
  std::string remark = formatv("{0}, because {1}", what, unknowns.front().reason);
  if (unknowns.size() > 1)
    remark += formatv("; --format=json has {0} more under 'unknowns'", unknowns.size() - 1);
  summary.remarks.push_back(std::move(remark));
}

} // namespace

VerdictList::VerdictList(const Trace &trace, bool keepsAll)
    : keepsAll(keepsAll), proofs(keepsAll ? std::make_unique<ProofSession>(trace) : nullptr),
      trace(trace), skipped(trace.skipped) {
  if (keepsAll)
    findDoubts();
}

VerdictList::~VerdictList() = default;

void VerdictList::findDoubts() {
  // Host code that was not walked may launch any kernel. Skipped instances concern their own.
  std::optional<Reason> unseenLaunch;
  std::map<Location, Reason> ofInstances;
  for (const Reason &reason : llvm::reverse(trace.skipped)) {
    if (reason.mayLaunch)
      unseenLaunch = reason;
    ofInstances[trace.sites[reason.site].location] = reason;
  }
  llvm::DenseMap<const Walk *, Reason> ofLaunchers;
  for (const Walk &walk : trace.walks) {
    if (!walk.isDevice() && !walk.isComplete)
      unseenLaunch = gapOf(walk);
    if (const auto gap = llvm::find_if(walk.gaps, std::mem_fn(&Reason::mayLaunch));
        gap != walk.gaps.end())
      for (const Launch &launch : walk.all<Launch>())
        ofLaunchers.try_emplace(trace.kernelOf(launch), *gap);
  }
  for (const Walk &walk : trace.walks) {
    std::optional<Reason> doubt = gapOf(walk);
    const auto skippedInstance = ofInstances.find(trace.sites[walk.site].location);
    if (!doubt && walk.isDevice() && skippedInstance != ofInstances.end())
      doubt = skippedInstance->second;
    if (!doubt && walk.isDevice())
      doubt = ofLaunchers.contains(&walk) ? ofLaunchers[&walk] : unseenLaunch;
    if (!doubt)
      continue;
    addDoubt("", walk, *doubt);
    walkDoubts[&walk] = *doubt;
  }
}

void VerdictList::addDoubt(std::string_view check, const Walk &walk, const Reason &reason) {
  if (!keepsAll)
    return;
  const auto addLine = [&](SiteId site) {
    const Location &at = trace.sites[site].location;
    doubts.try_emplace({check, at.file, at.line}, reason);
  };
  for (const AnyEvent &event : walk.events) {
    addLine(baseOf(event).site);
    if (const auto *access = std::get_if<Access>(&event))
      addLine(trace.objects[access->object].site);
  }
}

PlacedVerdict VerdictList::unknownAt(SiteId site, std::string_view check,
                                     const Reason &reason) const {
  return {trace.sites[site].location, std::string(check), PlacedVerdict::Unknown,
          std::string(kindNames[reason.kind]),
          reason.kind == Reason::Exempt ? describeExemption(reason.text) : reason.text};
}

void VerdictList::add(std::string_view check, const WeighedSites &sites) {
  llvm::DenseSet<SiteId> &faults = violated[check];
  for (const auto &[site, weighed] : sites) {
    if (weighed.violation || llvm::is_contained(weighed.unknowns, exempt(Exemption::OtherCheck)))
      faults.insert(site);
    const Location &at = trace.sites[site].location;
    if (trace.sites[site].isInLibrary)
      continue;
    for (const Reason &reason : weighed.unknowns)
      if (reason.kind == Reason::Cap && !weighed.violation)
        capped.push_back(unknownAt(site, check, reason));
    if (!keepsAll)
      continue;
    for (const Reason &reason : weighed.unknowns)
      all.push_back(unknownAt(site, check, reason));
    if (weighed.violation) {
      const std::string_view exemption = weighed.violation->exemption;
      all.push_back({at, std::string(check), PlacedVerdict::Violated,
                     std::string(exemption.empty() ? "" : kindNames[Reason::Exempt]),
                     describeExemption(exemption)});
    }
    for (const std::string_view whose : {check, std::string_view()})
      if (const auto doubt = doubts.find({whose, at.file, at.line});
          doubt != doubts.end() && weighed.unknowns.empty())
        all.push_back(unknownAt(site, check, doubt->second));
    // Merging drops this beside any of the above.
    all.push_back({at, std::string(check), PlacedVerdict::Holds, {}, {}});
  }
}

std::vector<PlacedVerdict> VerdictList::ofKernels() const {
  std::vector<PlacedVerdict> verdicts;
  const auto add = [&](const char *question, const ProofSession::OpenSites &walks,
                       std::initializer_list<std::string_view> checks) {
    if (!llvm::all_of(checks, [&](std::string_view check) { return violated.contains(check); }))
      return;
    for (const auto &[kernel, open] : walks) {
      PlacedVerdict verdict{
          trace.sites[kernel->site].location, question, PlacedVerdict::Holds, {}, {}};
      if (!open.empty() || walkDoubts.contains(kernel))
        verdict = unknownAt(kernel->site, question,
                            open.empty() ? walkDoubts.at(kernel) : open.begin()->second);
      for (const std::string_view check : checks)
        for (const SiteId site : llvm::make_first_range(open))
          if (violated.at(check).contains(site))
            verdict = {verdict.location, question, PlacedVerdict::Violated, {}, {}};
      verdicts.push_back(std::move(verdict));
    }
  };
  add("races", proofs->openRaces, {"cuda-shared-race", "cuda-global-race"});
  add("bounds", proofs->openBounds, {"cuda-out-of-bounds"});
  mergeVerdicts(verdicts);
  return verdicts;
}

void VerdictList::summarise(FileSummary &summary) const {
  const auto placed = [&](llvm::ArrayRef<Reason> reasons) {
    std::vector<PlacedVerdict> unknowns;
    for (const Reason &reason : reasons)
      unknowns.push_back(unknownAt(reason.site, "", reason));
    return unknowns;
  };
  std::vector<Reason> gaps;
  for (const Walk &walk : trace.walks)
    llvm::append_range(gaps, walk.gaps);
  std::vector<Reason> limits;
  for (const Origin &origin : llvm::make_second_range(trace.origins))
    if (origin.kind == Origin::Limit && !trace.sites[origin.site].isInLibrary)
      limits.push_back({Reason::Cap, "a value " + std::string(origin.phrase), origin.site});
  addFolded(summary, "some work was skipped", placed(skipped));
  addFolded(summary, "some code was passed over", placed(gaps), /*isCode=*/true);
  addFolded(summary, "not all values are known", placed(limits));
  addFolded(summary, "a check left a question open", capped);
  mergeVerdicts(summary.unknowns);
  summary.verdicts = all;
  mergeVerdicts(summary.verdicts);
  if (keepsAll)
    summary.kernelVerdicts = ofKernels();
}

} // namespace warplint
