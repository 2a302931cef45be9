// The common calls of cuFFT.
#pragma once
#define _CUFFT_H_
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1

#include "cuComplex.h"
#include "driver_types.h"

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE
} cufftResult_t;
typedef cufftResult_t cufftResult;
typedef enum cufftType_t {
  CUFFT_C2C = 0x29,
  CUFFT_R2C,
  CUFFT_C2R = 0x2c,
  CUFFT_Z2Z = 0x69,
  CUFFT_D2Z,
  CUFFT_Z2D = 0x6c
} cufftType_t;
typedef cufftType_t cufftType;

cufftResult cufftCreate(cufftHandle *), cufftDestroy(cufftHandle),
    cufftSetStream(cufftHandle, cudaStream_t), cufftPlan1d(cufftHandle *, int, cufftType, int),
    cufftPlan2d(cufftHandle *, int, int, cufftType),
    cufftPlan3d(cufftHandle *, int, int, int, cufftType),
    cufftPlanMany(cufftHandle *, int, int *, int *, int, int, int *, int, int, cufftType, int),
    cufftMakePlan1d(cufftHandle, int, cufftType, int, size_t *),
    cufftMakePlan2d(cufftHandle, int, int, cufftType, size_t *);
cufftResult cufftExecC2C(cufftHandle, cufftComplex *, cufftComplex *, int),
    cufftExecR2C(cufftHandle, float *, cufftComplex *),
    cufftExecC2R(cufftHandle, cufftComplex *, float *),
    cufftExecZ2Z(cufftHandle, cufftDoubleComplex *, cufftDoubleComplex *, int),
    cufftExecD2Z(cufftHandle, double *, cufftDoubleComplex *),
    cufftExecZ2D(cufftHandle, cufftDoubleComplex *, double *);
