// What device code calls without an include. Clang's own headers have the mathematics, the
// conversions and most warp functions; this one adds what they expect from the toolkit.
#pragma once

#include "vector_types.h"

#include <__clang_cuda_builtin_vars.h>

typedef __UINT32_TYPE__ cuuint32_t;
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 13000
#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_intrinsics.h>
#pragma pop_macro("CUDA_VERSION")

extern "C" {
__device__ int printf(const char *, ...), vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
}
namespace std {
using ::free;
using ::malloc;
} // namespace std

#define WARPLINT_EXTREMA(Result, A, B) __device__ Result min(A, B), max(A, B);
#define WARPLINT_MIXED_EXTREMA(Wider, Other)                                                       \
  WARPLINT_EXTREMA(Wider, Wider, Wider)                                                            \
  WARPLINT_EXTREMA(Wider, Wider, Other)                                                            \
  WARPLINT_EXTREMA(Wider, Other, Wider)
WARPLINT_EXTREMA(long, long, long)
WARPLINT_EXTREMA(long long, long long, long long)
WARPLINT_EXTREMA(float, float, float)
WARPLINT_MIXED_EXTREMA(unsigned, int)
WARPLINT_MIXED_EXTREMA(unsigned long, long)
WARPLINT_MIXED_EXTREMA(unsigned long long, long long)
WARPLINT_MIXED_EXTREMA(double, float)
#undef WARPLINT_MIXED_EXTREMA
#undef WARPLINT_EXTREMA

// The host has these too. A template yields to a C library that declares them.
#define WARPLINT_MATH(name)                                                                        \
  __device__ float name(float);                                                                    \
  template <class = void> double name(double);                                                     \
  template <class = void> float name##f(float);
WARPLINT_MATH(rsqrt)
WARPLINT_MATH(rcbrt)
WARPLINT_MATH(sinpi)
WARPLINT_MATH(cospi)
WARPLINT_MATH(erfinv)
WARPLINT_MATH(erfcinv)
WARPLINT_MATH(erfcx)
WARPLINT_MATH(normcdf)
WARPLINT_MATH(normcdfinv)
#undef WARPLINT_MATH
__device__ float exp10(float), __tanhf(float);
__device__ void sincos(float, float *, float *), sincospi(float, float *, float *);

#define WARPLINT_ATOMIC(name, T, ...)                                                              \
  __device__ T name(T *, __VA_ARGS__), name##_block(T *, __VA_ARGS__),                             \
      name##_system(T *, __VA_ARGS__);
#define WARPLINT_INTEGER_ATOMICS(T)                                                                \
  WARPLINT_ATOMIC(atomicAdd, T, T)                                                                 \
  WARPLINT_ATOMIC(atomicExch, T, T)                                                                \
  WARPLINT_ATOMIC(atomicCAS, T, T, T)                                                              \
  WARPLINT_ORDER_AND_BIT_ATOMICS(T)
#define WARPLINT_ORDER_AND_BIT_ATOMICS(T)                                                          \
  WARPLINT_ATOMIC(atomicMin, T, T)                                                                 \
  WARPLINT_ATOMIC(atomicMax, T, T)                                                                 \
  WARPLINT_ATOMIC(atomicAnd, T, T)                                                                 \
  WARPLINT_ATOMIC(atomicOr, T, T)                                                                  \
  WARPLINT_ATOMIC(atomicXor, T, T)
WARPLINT_INTEGER_ATOMICS(int)
WARPLINT_INTEGER_ATOMICS(unsigned)
WARPLINT_INTEGER_ATOMICS(unsigned long long)
WARPLINT_ORDER_AND_BIT_ATOMICS(long long)
WARPLINT_ATOMIC(atomicSub, int, int)
WARPLINT_ATOMIC(atomicSub, unsigned, unsigned)
WARPLINT_ATOMIC(atomicInc, unsigned, unsigned)
WARPLINT_ATOMIC(atomicDec, unsigned, unsigned)
WARPLINT_ATOMIC(atomicAdd, float, float)
WARPLINT_ATOMIC(atomicExch, float, float)
// Programs define these themselves for the GPUs that lack them.
#if __CUDA_ARCH__ >= 600
WARPLINT_ATOMIC(atomicAdd, double, double)
#endif
#if __CUDA_ARCH__ >= 700
WARPLINT_ATOMIC(atomicCAS, unsigned short, unsigned short, unsigned short)
#endif
#if __CUDA_ARCH__ >= 900
WARPLINT_ATOMIC(atomicAdd, float2, float2)
WARPLINT_ATOMIC(atomicAdd, float4, float4)
#endif
#undef WARPLINT_ORDER_AND_BIT_ATOMICS
#undef WARPLINT_INTEGER_ATOMICS
#undef WARPLINT_ATOMIC

#if __CUDA_ARCH__ >= 610
#define WARPLINT_DOT_PRODUCTS(T, Pair, Quad)                                                       \
  __device__ T __dp4a(T, T, T), __dp4a(Quad, Quad, T), __dp2a_lo(T, T, T),                         \
      __dp2a_lo(Pair, Quad, T), __dp2a_hi(T, T, T), __dp2a_hi(Pair, Quad, T);
WARPLINT_DOT_PRODUCTS(int, short2, char4)
WARPLINT_DOT_PRODUCTS(unsigned, ushort2, uchar4)
#undef WARPLINT_DOT_PRODUCTS
#endif

__device__ unsigned __isGlobal(const void *), __isShared(const void *), __isConstant(const void *),
    __isLocal(const void *);
#define WARPLINT_ADDRESS_SPACE(space)                                                              \
  __device__ size_t __cvta_generic_to_##space(const void *);                                       \
  __device__ void *__cvta_##space##_to_generic(size_t);
WARPLINT_ADDRESS_SPACE(global)
WARPLINT_ADDRESS_SPACE(shared)
WARPLINT_ADDRESS_SPACE(constant)
WARPLINT_ADDRESS_SPACE(local)
#undef WARPLINT_ADDRESS_SPACE
