#pragma once

#include "vector_types.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define WARPLINT_COMPLEX(C, T, f)                                                                  \
  WARPLINT_BOTH C make_##C(T, T), cuConj##f(C), cuCadd##f(C, C), cuCsub##f(C, C), cuCmul##f(C, C), \
      cuCdiv##f(C, C), cuCfma##f(C, C, C);                                                         \
  WARPLINT_BOTH T cuCreal##f(C), cuCimag##f(C), cuCabs##f(C);
WARPLINT_COMPLEX(cuFloatComplex, float, f)
WARPLINT_COMPLEX(cuDoubleComplex, double, )
#undef WARPLINT_COMPLEX
WARPLINT_BOTH cuComplex make_cuComplex(float, float), cuComplexDoubleToFloat(cuDoubleComplex);
WARPLINT_BOTH cuDoubleComplex cuComplexFloatToDouble(cuComplex);
