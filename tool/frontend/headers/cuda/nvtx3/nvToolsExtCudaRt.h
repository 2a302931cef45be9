#pragma once

#include "nvToolsExt.h"

void nvtxNameCudaDeviceA(int, const char *), nvtxNameCudaStreamA(cudaStream_t, const char *),
    nvtxNameCudaEventA(cudaEvent_t, const char *);
