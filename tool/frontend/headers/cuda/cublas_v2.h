// The common calls of cuBLAS.
#pragma once
#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VERSION 130100

#include "cuComplex.h"
#include "cuda_runtime.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

#include <stdint.h>

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
typedef enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum cublasFillMode_t {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum cublasSideMode_t { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum cublasPointerMode_t {
  CUBLAS_POINTER_MODE_HOST,
  CUBLAS_POINTER_MODE_DEVICE
} cublasPointerMode_t;
typedef enum cublasGemmAlgo_t {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99
} cublasGemmAlgo_t;
typedef enum cublasMath_t {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

const char *cublasGetStatusName(cublasStatus_t), *cublasGetStatusString(cublasStatus_t);
cublasStatus_t cublasCreate(cublasHandle_t *), cublasDestroy(cublasHandle_t),
    cublasGetVersion(cublasHandle_t, int *), cublasSetStream(cublasHandle_t, cudaStream_t),
    cublasGetStream(cublasHandle_t, cudaStream_t *),
    cublasSetMathMode(cublasHandle_t, cublasMath_t),
    cublasGetMathMode(cublasHandle_t, cublasMath_t *),
    cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t),
    cublasGetPointerMode(cublasHandle_t, cublasPointerMode_t *),
    cublasSetWorkspace(cublasHandle_t, void *, size_t),
    cublasLoggerConfigure(int, int, int, const char *);

#define WARPLINT_TRANSFER(name, ...)                                                               \
  cublasStatus_t name(__VA_ARGS__, int, const void *, int, void *, int),                           \
      name##Async(__VA_ARGS__, int, const void *, int, void *, int, cudaStream_t);
WARPLINT_TRANSFER(cublasSetVector, int)
WARPLINT_TRANSFER(cublasGetVector, int)
WARPLINT_TRANSFER(cublasSetMatrix, int, int)
WARPLINT_TRANSFER(cublasGetMatrix, int, int)
#undef WARPLINT_TRANSFER

#define WARPLINT_CALL(name, ...) cublasStatus_t cublas##name(cublasHandle_t, __VA_ARGS__);
#define WARPLINT_SHAPE cublasOperation_t, cublasOperation_t, int, int, int
#define WARPLINT_TRIANGLE                                                                          \
  cublasSideMode_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, int, int
#define WARPLINT_PRODUCTS(P, T)                                                                    \
  WARPLINT_CALL(P##gemm, WARPLINT_SHAPE, const T *, const T *, int, const T *, int, const T *,     \
                T *, int)                                                                          \
  WARPLINT_CALL(P##gemmBatched, WARPLINT_SHAPE, const T *, const T *const *, int,                  \
                const T *const *, int, const T *, T *const *, int, int)                            \
  WARPLINT_CALL(P##gemmStridedBatched, WARPLINT_SHAPE, const T *, const T *, int, long long,       \
                const T *, int, long long, const T *, T *, int, long long, int)
#define WARPLINT_ROUTINES(P, p, T)                                                                 \
  WARPLINT_PRODUCTS(P, T)                                                                          \
  WARPLINT_CALL(I##p##amax, int, const T *, int, int *)                                            \
  WARPLINT_CALL(I##p##amin, int, const T *, int, int *)                                            \
  WARPLINT_CALL(P##axpy, int, const T *, const T *, int, T *, int)                                 \
  WARPLINT_CALL(P##copy, int, const T *, int, T *, int)                                            \
  WARPLINT_CALL(P##swap, int, T *, int, T *, int)                                                  \
  WARPLINT_CALL(P##scal, int, const T *, T *, int)                                                 \
  WARPLINT_CALL(P##gemv, cublasOperation_t, int, int, const T *, const T *, int, const T *, int,   \
                const T *, T *, int)                                                               \
  WARPLINT_CALL(P##geam, cublasOperation_t, cublasOperation_t, int, int, const T *, const T *,     \
                int, const T *, const T *, int, T *, int)                                          \
  WARPLINT_CALL(P##syrk, cublasFillMode_t, cublasOperation_t, int, int, const T *, const T *, int, \
                const T *, T *, int)                                                               \
  WARPLINT_CALL(P##trsm, WARPLINT_TRIANGLE, const T *, const T *, int, T *, int)                   \
  WARPLINT_CALL(P##trsmBatched, WARPLINT_TRIANGLE, const T *, const T *const *, int, T *const *,   \
                int, int)                                                                          \
  WARPLINT_CALL(P##getrfBatched, int, T *const *, int, int *, int *, int)                          \
  WARPLINT_CALL(P##getriBatched, int, const T *const *, int, const int *, T *const *, int, int *,  \
                int)
#define WARPLINT_REAL_ROUTINES(P, p, T)                                                            \
  WARPLINT_ROUTINES(P, p, T)                                                                       \
  WARPLINT_CALL(P##dot, int, const T *, int, const T *, int, T *)                                  \
  WARPLINT_CALL(P##nrm2, int, const T *, int, T *)                                                 \
  WARPLINT_CALL(P##asum, int, const T *, int, T *)                                                 \
  WARPLINT_CALL(P##ger, int, int, const T *, const T *, int, const T *, int, T *, int)
WARPLINT_REAL_ROUTINES(S, s, float)
WARPLINT_REAL_ROUTINES(D, d, double)
WARPLINT_ROUTINES(C, c, cuComplex)
WARPLINT_ROUTINES(Z, z, cuDoubleComplex)

#define WARPLINT_MIXED_PRODUCTS(Compute)                                                           \
  WARPLINT_CALL(GemmEx, WARPLINT_SHAPE, const void *, const void *, cudaDataType, int,             \
                const void *, cudaDataType, int, const void *, void *, cudaDataType, int, Compute, \
                cublasGemmAlgo_t)                                                                  \
  WARPLINT_CALL(GemmBatchedEx, WARPLINT_SHAPE, const void *, const void *const *, cudaDataType,    \
                int, const void *const *, cudaDataType, int, const void *, void *const *,          \
                cudaDataType, int, int, Compute, cublasGemmAlgo_t)                                 \
  WARPLINT_CALL(GemmStridedBatchedEx, WARPLINT_SHAPE, const void *, const void *, cudaDataType,    \
                int, long long, const void *, cudaDataType, int, long long, const void *, void *,  \
                cudaDataType, int, long long, int, Compute, cublasGemmAlgo_t)
WARPLINT_MIXED_PRODUCTS(cublasComputeType_t)
#ifdef __cplusplus
WARPLINT_MIXED_PRODUCTS(cudaDataType)
WARPLINT_PRODUCTS(H, __half)
#endif
#undef WARPLINT_MIXED_PRODUCTS
#undef WARPLINT_REAL_ROUTINES
#undef WARPLINT_ROUTINES
#undef WARPLINT_PRODUCTS
#undef WARPLINT_TRIANGLE
#undef WARPLINT_SHAPE
#undef WARPLINT_CALL
