// A `CUtensorMap` is opaque to programs. Here its first word points to a handle that has the size
// of the map's box, which survives copies as any pointer does.
#pragma once

#include "engine/evaluate/models/Call.h"

namespace warplint {

/// Does nothing for any call but `cuTensorMapEncodeTiled`.
void encodeTensorMap(Machine &machine, const Call &call);
/// The handle of the map at an address. No term if that is not known.
Term tensorMapAt(Machine &machine, Term address);
/// The handle that an argument of a launch is, or points to, wherever the walk has made the map.
/// Programs keep their maps between calls, so one from an earlier call is taken to be alike.
Term tensorMapIn(Machine &machine, Term argument, const TypeInfo *pointee, SiteId launch);

} // namespace warplint
