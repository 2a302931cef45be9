#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "crt/half_types.h"

struct __nv_bfloat16;
#ifdef __CUDA_NO_HALF_CONVERSIONS__
WARPLINT_HALF_TYPES(__half, __half2, )
#else
WARPLINT_HALF_TYPES(__half, __half2,
                    WARPLINT_HALF_CASTS(__half) explicit WARPLINT_BOTH __half(__nv_bfloat16);)
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
WARPLINT_HALF_OPERATORS(__half)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
WARPLINT_HALF_OPERATORS(__half2)
#endif
WARPLINT_HALF_CONVERSIONS(__half, __half2, half)
WARPLINT_HALF_FUNCTIONS(__half, __half2)

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
