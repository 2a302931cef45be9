// Only the compiler knows of spills, so this check's findings come from the probe.
#include "rules/Check.h"

namespace warplint {
namespace {

const RegisterCheck
    registration({"cuda-register-spill", "performance",
                  "Registers that the compiler spills to local memory; needs `warplint probe`"});

} // namespace
} // namespace warplint
