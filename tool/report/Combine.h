// Makes one report of several, such as the shards of a run.
#pragma once

#include "finding/Finding.h"

namespace warplint {

/// Throws std::runtime_error if some are shards and one of their run is missing.
Report combine(const std::vector<Report> &parts);

/// Sorts, and drops what the rest of the report overrules: a complaint about a suppression that
/// another file needs, and a header linted alone that another file includes.
void settle(Report &report);

} // namespace warplint
