// The two 16-bit floating-point types have one interface under different names.
#pragma once

#include <cuda_runtime.h>

// clang-format off
#define WARPLINT_HALF_NUMBERS(each, H)                                                             \
  each(H, short) each(H, unsigned short) each(H, int) each(H, unsigned) each(H, long)              \
  each(H, unsigned long) each(H, long long) each(H, unsigned long long) each(H, float)
// clang-format on
#define WARPLINT_HALF_CAST(H, T)                                                                   \
  WARPLINT_BOTH H(T);                                                                              \
  WARPLINT_BOTH H &operator=(T);                                                                   \
  WARPLINT_BOTH operator T() const;
#define WARPLINT_HALF_CASTS(H)                                                                     \
  WARPLINT_HALF_NUMBERS(WARPLINT_HALF_CAST, H)                                                     \
  WARPLINT_BOTH H(double);                                                                         \
  WARPLINT_BOTH H &operator=(double);                                                              \
  WARPLINT_BOTH operator char() const;                                                             \
  WARPLINT_BOTH operator signed char() const;                                                      \
  WARPLINT_BOTH operator unsigned char() const;                                                    \
  WARPLINT_BOTH operator bool() const;

#define WARPLINT_HALF_TYPES(H, H2, ...)                                                            \
  struct H##_raw {                                                                                 \
    unsigned short x;                                                                              \
  };                                                                                               \
  struct __align__(4) H2##_raw {                                                                   \
    unsigned short x, y;                                                                           \
  };                                                                                               \
  struct H {                                                                                       \
    H() = default;                                                                                 \
    WARPLINT_BOTH constexpr H(const H##_raw &raw) : __x(raw.x) {}                                  \
    WARPLINT_BOTH H &operator=(const H##_raw &);                                                   \
    WARPLINT_BOTH volatile H &operator=(const H##_raw &) volatile;                                 \
    WARPLINT_BOTH volatile H &operator=(const volatile H##_raw &) volatile;                        \
    WARPLINT_BOTH operator H##_raw() const;                                                        \
    WARPLINT_BOTH operator H##_raw() const volatile;                                               \
    __VA_ARGS__                                                                                    \
  protected:                                                                                       \
    unsigned short __x;                                                                            \
  };                                                                                               \
  struct __align__(4) H2 {                                                                         \
    H x, y;                                                                                        \
    H2() = default;                                                                                \
    WARPLINT_BOTH constexpr H2(const H &x, const H &y) : x(x), y(y) {}                             \
    WARPLINT_BOTH H2(const H2##_raw &);                                                            \
    WARPLINT_BOTH operator H2##_raw() const;                                                       \
  };

#define WARPLINT_HALF_OPERATOR(T, op)                                                              \
  WARPLINT_BOTH T operator op(const T &, const T &), &operator op## = (T &, const T &);
#define WARPLINT_HALF_ORDER(T, op) WARPLINT_BOTH bool operator op(const T &, const T &);
#define WARPLINT_HALF_OPERATORS(T)                                                                 \
  WARPLINT_HALF_OPERATOR(T, +)                                                                     \
  WARPLINT_HALF_OPERATOR(T, -)                                                                     \
  WARPLINT_HALF_OPERATOR(T, *)                                                                     \
  WARPLINT_HALF_OPERATOR(T, /)                                                                     \
  WARPLINT_HALF_ORDER(T, ==)                                                                       \
  WARPLINT_HALF_ORDER(T, !=)                                                                       \
  WARPLINT_HALF_ORDER(T, <)                                                                        \
  WARPLINT_HALF_ORDER(T, <=)                                                                       \
  WARPLINT_HALF_ORDER(T, >)                                                                        \
  WARPLINT_HALF_ORDER(T, >=)                                                                       \
  WARPLINT_BOTH T operator+(const T &), operator-(const T &), &operator++(T &),                    \
      &operator--(T &), operator++(T &, int), operator--(T &, int);

#define WARPLINT_HALF_ROUNDED(To, name, From)                                                      \
  WARPLINT_BOTH To name##_rn(From), name##_rz(From), name##_rd(From), name##_ru(From);
#define WARPLINT_HALF_INTEGER(H, half, T, integer)                                                 \
  WARPLINT_HALF_ROUNDED(H, __##integer##2##half, T)                                                \
  WARPLINT_HALF_ROUNDED(T, __##half##2##integer, H)
#define WARPLINT_HALF_CONVERSIONS(H, H2, half)                                                     \
  WARPLINT_HALF_ROUNDED(H, __float2##half, float)                                                  \
  WARPLINT_HALF_INTEGER(H, half, short, short)                                                     \
  WARPLINT_HALF_INTEGER(H, half, unsigned short, ushort)                                           \
  WARPLINT_HALF_INTEGER(H, half, int, int)                                                         \
  WARPLINT_HALF_INTEGER(H, half, unsigned, uint)                                                   \
  WARPLINT_HALF_INTEGER(H, half, long long, ll)                                                    \
  WARPLINT_HALF_INTEGER(H, half, unsigned long long, ull)                                          \
  WARPLINT_BOTH H __float2##half(float), __double2##half(double), __low2##half(H2),                \
      __high2##half(H2), __short_as_##half(short), __ushort_as_##half(unsigned short);             \
  WARPLINT_BOTH H2 __float2##half##2_rn(float), __floats2##half##2_rn(float, float),               \
      __float22##half##2_rn(float2), __##half##2##half##2(H), __halves2##half##2(H, H),            \
      __low2##half##2(H2), __high2##half##2(H2), __lows2##half##2(H2, H2),                         \
      __highs2##half##2(H2, H2), __lowhigh2highlow(H2);                                            \
  WARPLINT_BOTH float __##half##2float(H), __low2float(H2), __high2float(H2);                      \
  WARPLINT_BOTH float2 __##half##22float2(H2);                                                     \
  WARPLINT_BOTH short __##half##_as_short(H);                                                      \
  WARPLINT_BOTH unsigned short __##half##_as_ushort(H);                                            \
  WARPLINT_BOTH inline H2 make_##half##2(H x, H y) {                                               \
    H2 pair;                                                                                       \
    pair.x = x;                                                                                    \
    pair.y = y;                                                                                    \
    return pair;                                                                                   \
  }

#define WARPLINT_HALF_BINARY(H, H2, name, suffix)                                                  \
  WARPLINT_BOTH H __h##name##suffix(H, H);                                                         \
  WARPLINT_BOTH H2 __h##name##2##suffix(H2, H2);
#define WARPLINT_HALF_ARITHMETIC(H, H2, suffix)                                                    \
  WARPLINT_HALF_BINARY(H, H2, add, suffix)                                                         \
  WARPLINT_HALF_BINARY(H, H2, sub, suffix)                                                         \
  WARPLINT_HALF_BINARY(H, H2, mul, suffix)
#define WARPLINT_HALF_COMPARISON(H, H2, name)                                                      \
  WARPLINT_BOTH bool __h##name(H, H), __h##name##u(H, H), __hb##name##2(H2, H2),                   \
      __hb##name##u2(H2, H2);                                                                      \
  WARPLINT_BOTH H2 __h##name##2(H2, H2), __h##name##u2(H2, H2);                                    \
  WARPLINT_BOTH unsigned __h##name##2_mask(H2, H2), __h##name##u2_mask(H2, H2);
#define WARPLINT_HALF_MATH(T, h)                                                                   \
  __device__ T h##ceil(T), h##cos(T), h##exp(T), h##exp2(T), h##exp10(T), h##floor(T), h##log(T),  \
      h##log2(T), h##log10(T), h##rcp(T), h##rint(T), h##rsqrt(T), h##sin(T), h##sqrt(T),          \
      h##tanh(T), h##tanh_approx(T), h##trunc(T), atomicAdd(T *, T),                               \
      __shfl_sync(unsigned, T, int, int = 32), __shfl_xor_sync(unsigned, T, int, int = 32),        \
      __shfl_up_sync(unsigned, T, unsigned, int = 32),                                             \
      __shfl_down_sync(unsigned, T, unsigned, int = 32);
#define WARPLINT_HALF_FUNCTIONS(H, H2)                                                             \
  WARPLINT_HALF_ARITHMETIC(H, H2, )                                                                \
  WARPLINT_HALF_ARITHMETIC(H, H2, _rn)                                                             \
  WARPLINT_HALF_ARITHMETIC(H, H2, _sat)                                                            \
  WARPLINT_HALF_BINARY(H, H2, min, )                                                               \
  WARPLINT_HALF_BINARY(H, H2, max, )                                                               \
  WARPLINT_HALF_BINARY(H, H2, min, _nan)                                                           \
  WARPLINT_HALF_BINARY(H, H2, max, _nan)                                                           \
  WARPLINT_HALF_COMPARISON(H, H2, eq)                                                              \
  WARPLINT_HALF_COMPARISON(H, H2, ne)                                                              \
  WARPLINT_HALF_COMPARISON(H, H2, lt)                                                              \
  WARPLINT_HALF_COMPARISON(H, H2, le)                                                              \
  WARPLINT_HALF_COMPARISON(H, H2, gt)                                                              \
  WARPLINT_HALF_COMPARISON(H, H2, ge)                                                              \
  WARPLINT_HALF_MATH(H, h)                                                                         \
  WARPLINT_HALF_MATH(H2, h2)                                                                       \
  WARPLINT_BOTH H __hdiv(H, H), __habs(H), __hneg(H), __hfma(H, H, H), __hfma_sat(H, H, H),        \
      __hfma_relu(H, H, H);                                                                        \
  WARPLINT_BOTH H2 __h2div(H2, H2), __habs2(H2), __hneg2(H2), __hisnan2(H2), __hfma2(H2, H2, H2),  \
      __hfma2_sat(H2, H2, H2), __hfma2_relu(H2, H2, H2), __hcmadd(H2, H2, H2);                     \
  WARPLINT_BOTH bool __hisnan(H);                                                                  \
  WARPLINT_BOTH int __hisinf(H);
