#pragma once

#if defined(__CUDA_ARCH__)
// Nothing for the device.
#else
inline int fromHeader() { return 2002; }
#endif
