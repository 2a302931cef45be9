// The device API of cuRAND.
#pragma once

#include "curand.h"

typedef struct curandStateXORWOW {
  unsigned long long state[6];
} curandStateXORWOW_t, curandState_t, curandState;
typedef struct curandStateMRG32k3a {
  unsigned long long state[6];
} curandStateMRG32k3a_t;
typedef struct curandStatePhilox4_32_10 {
  uint4 state[4];
} curandStatePhilox4_32_10_t;
typedef struct curandStateSobol32 {
  unsigned state[35];
} curandStateSobol32_t;
typedef struct curandStateSobol64 {
  unsigned long long state[67];
} curandStateSobol64_t;

__device__ void curand_init(unsigned *directions, unsigned offset, curandStateSobol32_t *);
__device__ void curand_init(unsigned long long *directions, unsigned long long offset,
                            curandStateSobol64_t *);
template <class State>
__device__ void curand_init(unsigned long long seed, unsigned long long sequence,
                            unsigned long long offset, State *);
template <class State> __device__ void skipahead(unsigned long long, State *);
template <class State> __device__ void skipahead_sequence(unsigned long long, State *);
#define WARPLINT_DRAW(Result, name, ...)                                                           \
  template <class State> __device__ Result name(State *, ##__VA_ARGS__);
WARPLINT_DRAW(unsigned, curand)
WARPLINT_DRAW(uint4, curand4)
WARPLINT_DRAW(float, curand_uniform)
WARPLINT_DRAW(float4, curand_uniform4)
WARPLINT_DRAW(double, curand_uniform_double)
WARPLINT_DRAW(double2, curand_uniform2_double)
WARPLINT_DRAW(float, curand_normal)
WARPLINT_DRAW(float2, curand_normal2)
WARPLINT_DRAW(float4, curand_normal4)
WARPLINT_DRAW(double, curand_normal_double)
WARPLINT_DRAW(double2, curand_normal2_double)
WARPLINT_DRAW(float, curand_log_normal, float, float)
WARPLINT_DRAW(double, curand_log_normal_double, double, double)
WARPLINT_DRAW(unsigned, curand_poisson, double)
#undef WARPLINT_DRAW
