#include "engine/decide/prove/Anatomy.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace warplint {

std::vector<Range> joined(std::vector<Range> spans) {
  std::ranges::sort(spans, {}, &Range::low);
  std::vector<Range> all;
  for (const Range &span : spans) {
    if (!all.empty() && span.low <= all.back().high)
      all.back().high = std::max(all.back().high, span.high);
    else
      all.push_back(span);
  }
  return all;
}

Anatomy::Anatomy(const Trace &trace, const Walk &kernel)
    : trace(trace), kernel(kernel), innermostLoops(kernel.events.size()) {
  for (const Repeat &loop : kernel.all<Repeat>())
    for (uint32_t order = loop.order + 1; order < loop.end; ++order)
      innermostLoops[order] = &loop;
  bundleAccesses();
  sortVariables();
}

llvm::SmallVector<const Repeat *, 4> Anatomy::loopsAround(const Event &event) const {
  llvm::SmallVector<const Repeat *, 4> loops;
  for (const Repeat *loop = innermostLoops[event.order]; loop != nullptr;
       loop = innermostLoops[loop->order])
    loops.insert(loops.begin(), loop);
  return loops;
}

std::vector<Term> Anatomy::countersAround(const Event &event) const {
  std::vector<Term> counters;
  for (const Repeat *loop : loopsAround(event)) {
    const auto counts = [&](Term part) {
      return part.is(Op::Cast) && part->type.bits >= intType.bits && part[0]->type == offsetType &&
             llvm::is_contained(variablesOf(part, trait::iteration), loop->iteration);
    };
    const auto isBound = [](Term atom) { return atom.is(Op::Less) && atom.has(trait::iteration); };
    for (const Literal &test : impliedLiterals(loop->enters, isBound))
      for (const Term part : partsOf(test.atom, trait::iteration, [](Term) { return true; }))
        if (counts(part))
          counters.push_back(part);
  }
  return counters;
}

void Anatomy::bundleAccesses() {
  using Key = std::tuple<ObjectId, Term, Term, const Repeat *, unsigned, unsigned>;
  // Each bundle's index, with the constant part of its first offset.
  llvm::DenseMap<Key, std::pair<size_t, Wide>> known;
  unsigned barriers = 0;
  for (const AnyEvent &event : kernel.events) {
    if (const auto *barrier = std::get_if<Barrier>(&event))
      barriers += barrier->strength == Barrier::Whole ? 1 : 0;
    const auto *access = std::get_if<Access>(&event);
    if (access == nullptr || access->width() == 0)
      continue;
    const Polynomial offset(access->offset, offsetType.bits);
    const Term moving =
        offset.filter([](const auto &part) { return !part.factors.empty(); }).toTerm();
    const unsigned kind = (access->kind * 4U) + (access->isBlockWide ? 2 : 0) +
                          (access->isAsync() || access->rank.exists() ? 1 : 0);
    const auto [entry, isNew] = known.try_emplace(
        {access->object, access->condition, moving, innermostLoops[access->order], barriers, kind},
        bundles.size(), offset.constantPart());
    Bundle &bundle = isNew ? bundles.emplace_back() : bundles[entry->second.first];
    const Wide start = offsetType.wrap(offset.constantPart() - entry->second.second);
    bundle.members.push_back(access);
    bundle.spans.push_back({start, start + access->width()});
  }
  for (Bundle &bundle : bundles)
    bundle.spans = joined(std::move(bundle.spans));
}

void Anatomy::sortVariables() {
  // By the outermost loop that they are used in, if any.
  llvm::MapVector<const Repeat *, std::vector<Term>> used;
  llvm::SetVector<Term> own;
  llvm::DenseSet<Term> seen;
  for (const AnyEvent &event : kernel.events) {
    const auto loops = loopsAround(baseOf(event));
    std::vector<Term> &terms = used[loops.empty() ? nullptr : loops.front()];
    terms.push_back(baseOf(event).condition);
    if (const auto *loop = std::get_if<Repeat>(&event); loop != nullptr && loop->iteration.exists())
      own.insert(loop->iteration);
    const auto *access = std::get_if<Access>(&event);
    if (access == nullptr)
      continue;
    terms.push_back(access->offset);
    if (access->kind == Access::Read && access->value.exists() && access->value.is(Op::Load) &&
        access->value[0].is(Op::Symbol) && seen.insert(access->value[0]).second) {
      contents.emplace(access->object, access->value[0]);
      own.insert(access->value[0]);
    }
  }
  constexpr Traits open = trait::opaque | trait::iteration | trait::carried;
  const auto isOpen = [](Term part) {
    return part.is(Op::Symbol) || (part.is(Op::Pointer) && part.hasDirectly(trait::opaque));
  };
  llvm::SetVector<Term> agreed;
  for (const auto &[loop, terms] : used)
    for (const Term variable : partsOf(terms, open, isOpen)) {
      const bool isOfIteration =
          loop != nullptr && (!loop->iteration.exists() || variable->id > loop->iteration->id);
      const bool isOwn = isOfIteration || variable.is(Op::Pointer) ||
                         variable.has(trait::varying | trait::lane | trait::iteration);
      (isOwn ? own : agreed).insert(variable);
    }
  agreed.set_subtract(own);
  ofThread.assign(own.begin(), own.end());
  ofBlock.assign(agreed.begin(), agreed.end());
}

} // namespace warplint
