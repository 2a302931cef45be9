// Clang's runtime wrapper includes cuRAND's header of this name with `dim3` redefined, to suit its
// own index variables. Ours need no such help, and many toolkits are installed without cuRAND.
#ifndef dim3
#include_next <curand_mtgp32_kernel.h>
#endif
