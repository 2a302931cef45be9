#pragma once

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *, unsigned, unsigned),
    cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *, unsigned, unsigned, unsigned);
