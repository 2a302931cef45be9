#include "engine/decide/kernel/Variables.h"

#include "engine/decide/Exemptions.h"
#include "engine/symbolic/Logic.h"

namespace warplint {
namespace {

bool picksOneThread(Term condition) {
  const auto isPick = [](Term atom) {
    return atom.is(Op::Equal) && atom.hasDirectly(trait::anyThread);
  };
  return llvm::any_of(impliedLiterals(condition, isPick), std::mem_fn(&Literal::holds));
}

/// A test through memory or another thread is not followed, but it does leave a condition.
bool mayBeTestedOutOfSight(Term condition, Term value) {
  return llvm::any_of(atomsOf(condition), [&](Term atom) {
    return atom->id > value->id && atom.hasDirectly(trait::unknown);
  });
}

} // namespace

Answers<const Access *> decideStaticWrites(const Trace &trace, const Walk &walk) {
  Answers<const Access *> answers;
  for (const Access &access : walk.all<Access>()) {
    const Object &variable = trace.objects[access.object];
    if (!variable.isStaticLocal)
      continue;
    const Provenance risk{Harm::Risk};
    if (access.kind != Access::Write)
      addQuiet(answers, variable.site, std::nullopt);
    else if (access.offset.has(trait::anyBlock))
      addQuiet(answers, variable.site, exempt(Exemption::OwnElement));
    else if (volumeOf(walk.threads.blockDim).equals(1) || picksOneThread(access.condition))
      addViolation(answers, variable.site, &access, excused(risk, Exemption::OneWriter));
    else
      addViolation(answers, variable.site, &access, risk);
  }
  return answers;
}

Answers<const Access *> decideHeapUses(const Trace &trace, const Walk &walk) {
  Answers<const Access *> answers;
  for (const Access &access : walk.all<Access>()) {
    const Object &object = trace.objects[access.object];
    if (object.space != Space::Heap)
      continue;
    const Term isPresent = trace.terms.isPresent(access.object);
    if (implies(access.condition, isPresent))
      addQuiet(answers, object.site, std::nullopt);
    else if (mayBeTestedOutOfSight(access.condition, isPresent))
      addQuiet(answers, object.site,
               Reason{Reason::Opaque, "it may be tested in a way that is not followed"});
    else
      addViolation(answers, object.site, &access, {Harm::Risk});
  }
  return answers;
}

} // namespace warplint
