// The places that have a violation already, so that looking for one no firmer would be wasted.
#pragma once

#include "engine/decide/Provenance.h"
#include "engine/trace/Trace.h"

namespace warplint {

class Settled {
public:
  explicit Settled(const Trace &trace) : trace(trace) {}

  void add(SiteId site, Provenance provenance) {
    for (std::optional<Severity> *highest : {&sites[site], &lines[lineOf(site)]})
      *highest = std::max(*highest, std::optional(severityOf(provenance)));
  }
  bool has(SiteId site, Provenance provenance = weakestProvenance) const {
    return sites.lookup(site) >= severityOf(provenance);
  }
  /// As has(), for anywhere on the site's line: one change cures a line.
  bool hasLine(SiteId site, Provenance provenance = weakestProvenance) const {
    const auto found = lines.find(lineOf(site));
    return found != lines.end() && found->second >= severityOf(provenance);
  }

private:
  using Line = std::pair<std::string_view, unsigned>;
  Line lineOf(SiteId site) const {
    return {trace.sites[site].location.file, trace.sites[site].location.line};
  }

  const Trace &trace;
  llvm::DenseMap<SiteId, std::optional<Severity>> sites;
  std::map<Line, std::optional<Severity>> lines;
};

} // namespace warplint
