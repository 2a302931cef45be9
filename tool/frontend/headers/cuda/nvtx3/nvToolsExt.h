#pragma once

#include <stdint.h>

typedef uint64_t nvtxRangeId_t;
int nvtxRangePushA(const char *), nvtxRangePop();
nvtxRangeId_t nvtxRangeStartA(const char *);
void nvtxRangeEnd(nvtxRangeId_t), nvtxMarkA(const char *),
    nvtxNameOsThreadA(uint32_t, const char *);
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
