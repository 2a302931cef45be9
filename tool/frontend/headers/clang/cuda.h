// Clang's runtime wrapper includes this, and must not get the driver API; see warplint_toolkit.h.
#ifndef WARPLINT_IN_WRAPPER
#include_next <cuda.h>
#endif
