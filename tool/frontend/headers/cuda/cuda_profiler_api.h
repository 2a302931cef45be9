#pragma once

#include "driver_types.h"

WARPLINT_C_BEGIN
cudaError_t cudaProfilerStart(void), cudaProfilerStop(void);
WARPLINT_C_END
