#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
WARPLINT_HALF_TYPES(__nv_bfloat16, __nv_bfloat162, )
#else
WARPLINT_HALF_TYPES(
    __nv_bfloat16, __nv_bfloat162,
    WARPLINT_HALF_CASTS(__nv_bfloat16) explicit WARPLINT_BOTH __nv_bfloat16(__half);)
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
WARPLINT_HALF_OPERATORS(__nv_bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
WARPLINT_HALF_OPERATORS(__nv_bfloat162)
#endif
WARPLINT_HALF_CONVERSIONS(__nv_bfloat16, __nv_bfloat162, bfloat16)
WARPLINT_HALF_FUNCTIONS(__nv_bfloat16, __nv_bfloat162)

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
