#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

#define WARPLINT_MINIFLOAT(name, format)                                                           \
  struct name##_##format {                                                                         \
    name##_storage_t __x;                                                                          \
    name##_##format() = default;                                                                   \
    template <class... From> explicit WARPLINT_BOTH name##_##format(From...);                      \
    template <class To> explicit WARPLINT_BOTH operator To() const;                                \
  };
#define WARPLINT_MINIFLOATS(name, format)                                                          \
  WARPLINT_MINIFLOAT(name, format)                                                                 \
  WARPLINT_MINIFLOAT(name##x2, format) WARPLINT_MINIFLOAT(name##x4, format)
WARPLINT_MINIFLOATS(__nv_fp8, e4m3)
WARPLINT_MINIFLOATS(__nv_fp8, e5m2)
WARPLINT_MINIFLOATS(__nv_fp8, e8m0)

#define WARPLINT_TO_FP8(name, From, From2)                                                         \
  WARPLINT_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(From, __nv_saturation_t,               \
                                                            __nv_fp8_interpretation_t);            \
  WARPLINT_BOTH __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(From2, __nv_saturation_t,         \
                                                                 __nv_fp8_interpretation_t);
WARPLINT_TO_FP8(float, float, float2)
WARPLINT_TO_FP8(double, double, double2)
WARPLINT_TO_FP8(halfraw, __half_raw, __half2_raw)
WARPLINT_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw)
#undef WARPLINT_TO_FP8
WARPLINT_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t, __nv_fp8_interpretation_t);
WARPLINT_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t,
                                                     __nv_fp8_interpretation_t);
WARPLINT_BOTH __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float, __nv_saturation_t, cudaRoundMode);
WARPLINT_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t);
