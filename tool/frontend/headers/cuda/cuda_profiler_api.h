#pragma once

extern "C" cudaError_t cudaProfilerStart(), cudaProfilerStop();
