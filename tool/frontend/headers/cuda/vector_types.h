#pragma once
#define __VECTOR_TYPES_H__

#include "host_defines.h"

#define WARPLINT_VECTOR4(name, T, alignment)                                                       \
  typedef struct __align__(alignment) name {                                                       \
    T x, y, z, w;                                                                                  \
  } name;                                                                                          \
  WARPLINT_BOTH inline name make_##name(T x, T y, T z, T w) { return WARPLINT_A(name){x, y, z, w}; }
#define WARPLINT_VECTORS(name, T)                                                                  \
  typedef struct name##1 { T x; }                                                                  \
  name##1;                                                                                         \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                                      \
  name##2;                                                                                         \
  typedef struct name##3 { T x, y, z; }                                                            \
  name##3;                                                                                         \
  WARPLINT_BOTH inline name##1 make_##name##1(T x) { return WARPLINT_A(name##1){x}; }              \
  WARPLINT_BOTH inline name##2 make_##name##2(T x, T y) { return WARPLINT_A(name##2){x, y}; }      \
  WARPLINT_BOTH inline name##3 make_##name##3(T x, T y, T z) {                                     \
    return WARPLINT_A(name##3){x, y, z};                                                           \
  }                                                                                                \
  WARPLINT_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
#define WARPLINT_WIDE_VECTORS(name, T)                                                             \
  WARPLINT_VECTORS(name, T)                                                                        \
  WARPLINT_VECTOR4(name##4_16a, T, 16)                                                             \
  WARPLINT_VECTOR4(name##4_32a, T, 32)
WARPLINT_VECTORS(char, signed char)
WARPLINT_VECTORS(uchar, unsigned char)
WARPLINT_VECTORS(short, short)
WARPLINT_VECTORS(ushort, unsigned short)
WARPLINT_VECTORS(int, int)
WARPLINT_VECTORS(uint, unsigned)
WARPLINT_VECTORS(float, float)
WARPLINT_WIDE_VECTORS(long, long)
WARPLINT_WIDE_VECTORS(ulong, unsigned long)
WARPLINT_WIDE_VECTORS(longlong, long long)
WARPLINT_WIDE_VECTORS(ulonglong, unsigned long long)
WARPLINT_WIDE_VECTORS(double, double)
#undef WARPLINT_WIDE_VECTORS
#undef WARPLINT_VECTORS
#undef WARPLINT_VECTOR4

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  WARPLINT_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  WARPLINT_BOTH constexpr dim3(uint3 from) : x(from.x), y(from.y), z(from.z) {}
  WARPLINT_BOTH constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
