// This is about comments and other checks' findings, so the tool works it out after the analysis.
#include "rules/Check.h"

namespace warplint {
namespace {

const RegisterCheck registration({"cuda-unused-suppression", "api",
                                  "A NOLINT comment that names a check and suppresses nothing"});

} // namespace
} // namespace warplint
