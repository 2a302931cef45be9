// Takes the place of Clang's header of this name. There the index variables have types of their
// own that cannot be copied; under nvcc they are a plain uint3 or dim3.
#pragma once

struct uint3;
struct dim3;

extern const __attribute__((device)) uint3 threadIdx;
extern const __attribute__((device)) uint3 blockIdx;
extern const __attribute__((device)) dim3 blockDim;
extern const __attribute__((device)) dim3 gridDim;
__attribute__((device)) const int warpSize = 32;

// Clang's runtime wrapper goes on to define these conversions.
#define WARPLINT_INDEX_TYPE(name)                                                                  \
  struct __cuda_builtin_##name##_t {                                                               \
    unsigned x, y, z;                                                                              \
    __attribute__((device)) operator dim3() const;                                                 \
    __attribute__((device)) operator uint3() const;                                                \
  };
WARPLINT_INDEX_TYPE(threadIdx)
WARPLINT_INDEX_TYPE(blockIdx)
WARPLINT_INDEX_TYPE(blockDim)
WARPLINT_INDEX_TYPE(gridDim)
#undef WARPLINT_INDEX_TYPE
