#include "engine/decide/Uses.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"

#include <set>

namespace warplint {
namespace {

constexpr size_t mostKernelAccesses = 16;

void addUses(std::vector<Use> &uses, Term pointer, ObjectId object, Term size, bool writes) {
  for (const Target &target : targetsOf(pointer))
    if (target.object == object)
      uses.push_back({.condition = target.guard,
                      .offset = target.offset,
                      .size = size,
                      .writes = writes,
                      .firstOffset = target.offset});
}

std::vector<Use> usesByKernel(const Trace &trace, const Launch &launch, ObjectId object,
                              bool onlyWrites) {
  const Walk *kernel = trace.kernelOf(launch);
  if (kernel == nullptr)
    return {};
  std::vector<Use> uses;
  std::set<std::pair<SiteId, bool>> seen;
  BoundLaunch bound(trace, launch, *kernel);
  for (const Access &access : kernel->all<Access>()) {
    if ((onlyWrites && !access.writes()) || !access.size.exists() ||
        uses.size() >= mostKernelAccesses || !seen.emplace(access.site, access.writes()).second)
      continue;
    for (const Target &target : bound.targetsOf(access)) {
      // Each walk has its own object for a `__managed__` variable.
      const bool isSameVariable = target.object == access.object &&
                                  trace.objects[target.object].site == trace.objects[object].site;
      if (target.object != object && !isSameVariable)
        continue;
      Substitution first;
      for (const Term index : variablesOf(target.offset, trait::anyThread | trait::anyBlock))
        first.replace(index, index.like(0));
      for (const Term iteration : variablesOf(access.offset, trait::iteration))
        first.replace(iteration, iteration.like(0));
      const Term reached =
          forSome(access.condition, [](Term atom) { return atom.has(trait::opaque); });
      uses.push_back({bound.domain && bound(reached) && target.guard, target.offset,
                      bound(access.size), access.writes(), access.site,
                      access.kind == Access::Atomic, access.isSystemWide || access.isVolatile,
                      first(target.offset)});
    }
  }
  return uses;
}

} // namespace

std::vector<ObjectId> objectsOf(const AnyEvent &work) {
  std::vector<Term> pointers;
  if (const auto *copy = std::get_if<Copy>(&work))
    pointers = {copy->destination, copy->source};
  else if (const auto *operation = std::get_if<StreamOp>(&work);
           operation != nullptr && operation->kind == StreamOp::Free)
    pointers = {operation->event};
  else if (const auto *launch = std::get_if<Launch>(&work))
    for (const Binding &binding : launch->bindings)
      pointers.push_back(binding.argument);
  std::vector<ObjectId> objects;
  for (const Term pointer : pointers)
    for (const Target &target : certainTargets(pointer, baseOf(work).condition))
      if (!llvm::is_contained(objects, target.object))
        objects.push_back(target.object);
  return objects;
}

std::vector<Use> usesOf(const Trace &trace, const AnyEvent &work, ObjectId object,
                        bool onlyWrites) {
  if (const auto *launch = std::get_if<Launch>(&work))
    return usesByKernel(trace, *launch, object, onlyWrites);
  std::vector<Use> uses;
  if (const auto *copy = std::get_if<Copy>(&work)) {
    addUses(uses, copy->destination, object, copy->destinationBytes, true);
    // Pageable memory is staged before the call returns.
    if (!onlyWrites && copy->source.exists() && isCudaMemory(trace.objects[object].space))
      addUses(uses, copy->source, object, copy->sourceBytes, false);
  } else if (const auto *operation = std::get_if<StreamOp>(&work);
             operation != nullptr && operation->kind == StreamOp::Free &&
             trace.objects[object].size.exists()) {
    addUses(uses, operation->event, object, trace.objects[object].size, true);
  }
  return uses;
}

std::string describeWork(const AnyEvent &work) {
  if (const auto *launch = std::get_if<Launch>(&work))
    return "kernel '" + launch->kernel + "'";
  const auto *copy = std::get_if<Copy>(&work);
  return copy != nullptr ? "'" + copy->function + "'" : "a stream-ordered free";
}

} // namespace warplint
