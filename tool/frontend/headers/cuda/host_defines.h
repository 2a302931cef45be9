// The keywords of CUDA C++.
#pragma once

#if defined(__CUDA__) && !defined(__CUDACC__)
#define __CUDACC__ 1
#endif
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define __maxnreg__(count)
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB

#define WARPLINT_BOTH __host__ __device__

// C programs include these headers too. An overload there stands for another toolkit's version.
#ifdef __cplusplus
#define WARPLINT_C_BEGIN extern "C" {
#define WARPLINT_C_END }
#define WARPLINT_OR(value) = value
#define WARPLINT_A(type)
#define WARPLINT_OVERLOAD
#else
#define WARPLINT_C_BEGIN
#define WARPLINT_C_END
#define WARPLINT_OR(value)
#define WARPLINT_A(type) (type)
#define WARPLINT_OVERLOAD __attribute__((overloadable))
#endif
