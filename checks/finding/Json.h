// The JSON form of a report: what `--format=json` prints and what workers send to their parent.
#pragma once

#include "finding/Finding.h"

namespace warplint {

std::string toJson(const Report &report);

/// Nothing if the text is not a report.
std::optional<Report> reportFromJson(std::string_view text);

} // namespace warplint
