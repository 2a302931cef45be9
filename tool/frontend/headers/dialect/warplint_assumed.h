// Names of stdint.h, which many programs get only through their own platform's headers. They are
// found here when nothing else declares them; see AssumedNames.h.
#pragma once

namespace __warplint_assumed {
#define WARPLINT_INTEGERS(lower, upper)                                                            \
  typedef __INT##upper##_TYPE__ int##lower##_t;                                                    \
  typedef __UINT##upper##_TYPE__ uint##lower##_t;
#define WARPLINT_LIMITS(bits)                                                                      \
  constexpr auto INT##bits##_MAX = __INT##bits##_MAX__,                                            \
                 INT##bits##_MIN = -__INT##bits##_MAX__ - 1;                                       \
  constexpr auto UINT##bits##_MAX = __UINT##bits##_MAX__;
WARPLINT_INTEGERS(8, 8)
WARPLINT_INTEGERS(16, 16)
WARPLINT_INTEGERS(32, 32)
WARPLINT_INTEGERS(64, 64)
WARPLINT_INTEGERS(ptr, PTR)
WARPLINT_INTEGERS(max, MAX)
// The C++ library may have brought the real ones.
#ifndef SIZE_MAX
WARPLINT_LIMITS(8)
WARPLINT_LIMITS(16)
WARPLINT_LIMITS(32)
WARPLINT_LIMITS(64)
constexpr auto SIZE_MAX = __SIZE_MAX__;
#endif
#undef WARPLINT_LIMITS
#undef WARPLINT_INTEGERS
} // namespace __warplint_assumed
