#include "engine/decide/kernel/Assemblies.h"
#include "rules/Check.h"

namespace warplint {
namespace {

void report(Reporter &reporter, const Violated<LooseAssembly> &loose) {
  constexpr std::array messages{
      "the compiler may move this '{0}', or reuse its result, though the memory changes",
      "the compiler may drop or merge this '{0}'",
      "the compiler may move this reading of the clock, or reuse an earlier one{0}",
      "the compiler may move an access to the other side of this '{0}'"};
  const auto &[kind, statement, other] = loose.witness;
  // One clobber keeps an access in its place.
  if (kind == LooseAssembly::Unordered && reporter.hasReported(other->site, loose.provenance))
    return reporter.cover(statement->site, loose.provenance);
  if (kind == LooseAssembly::Unordered)
    reporter.cover(other->site, loose.provenance);
  Diagnostic finding = reporter.report(loose.provenance, statement->site, messages[kind],
                                       kind == LooseAssembly::Clock ? "" : statement->opcode);
  finding.callChain(*statement);
  if (other != nullptr)
    finding.note(other->site,
                 kind == LooseAssembly::Load ? "{0} is written here" : "{0} must stay on this side",
                 reporter.quote(*other));
  finding.note(statement->site, kind == LooseAssembly::Unordered
                                    ? "add the clobber \"memory\""
                                    : "make it 'asm volatile', with the clobber \"memory\"");
}

void checkInlineAsm(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks)
    for (const auto &[site, verdict] : decideAssemblies(trace, walk))
      if (const auto *loose = reporter.weigh(site, verdict);
          loose != nullptr && !reporter.hasReported(site, loose->provenance))
        report(reporter, *loose);
}

const RegisterCheck registration({"cuda-inline-asm", "kernel",
                                  "Inline PTX that the compiler may move, merge or drop",
                                  checkInlineAsm});

} // namespace
} // namespace warplint
