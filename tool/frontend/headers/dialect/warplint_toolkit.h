// The toolkit's runtime through Clang's wrapper, less cuda.h and stdint.h: nvcc includes neither,
// so a program may declare their names itself. The wrapper takes one type from them.
#pragma once

#define cuuint32_t unsigned
#define WARPLINT_IN_WRAPPER

#include <__clang_cuda_runtime_wrapper.h>

#undef WARPLINT_IN_WRAPPER
#undef cuuint32_t
