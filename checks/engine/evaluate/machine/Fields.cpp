// Which field of a plain structure a buffer is put into or taken from. Fields go by name, so that
// functions which are given different objects can be compared.
#include "engine/evaluate/machine/Machine.h"

namespace warplint {

void Machine::noteFieldRead(const Place &place, Term value) {
  const auto named = fields.find(place.address);
  if (named == fields.end())
    return;
  for (const Target &target : targetsOf(value))
    if (std::string_view &field = trace.objects[target.object].field; field.empty())
      field = named->second.first;
}

void Machine::noteFieldWrite(const Place &place, Term value) {
  for (const Target &target : targetsOf(value)) {
    Object &object = trace.objects[target.object];
    object.isCopied = object.isCopied || !object.field.empty();
    const auto named = fields.find(place.address);
    if (named == fields.end() || !object.field.empty() || !isCudaMemory(object.space))
      continue;
    const auto [field, namedIn] = named->second;
    object.field = field;
    Keep event;
    event.object = target.object;
    event.namedIn = namedIn;
    if (const Term old = peek(place.address, pointerType); old.is(Op::Pointer))
      event.replaced = old.object();
    SiteId site = place.site;
    for (FrameId inner = frame; inner > namedIn; inner = trace.frames[inner].caller)
      site = trace.frames[inner].callSite;
    record(event, site, target.guard);
  }
}

} // namespace warplint
