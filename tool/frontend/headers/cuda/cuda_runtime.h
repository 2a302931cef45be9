// What every CUDA file sees when there is no toolkit. Calls are modelled by name, so these headers
// only declare. They keep what CUDA 13 removed, for code that was written before it.
#pragma once
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

#ifdef __cplusplus
// Before the C++ library, whose constexpr functions would otherwise take the device's overloads.
#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#else
#include <limits.h>
#endif
#include <stdlib.h>
#include <string.h>

#include "cuda_runtime_api.h"
#ifdef __cplusplus
#include "device_functions.h"
#endif
#include "texture_functions.h"
