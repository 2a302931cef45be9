// What newer toolkits have dropped. Code for an older one still reads the same.
#pragma once

#if CUDART_VERSION >= 13000 && defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__)
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
extern "C" cudaError_t cudaThreadSynchronize(), cudaThreadExit();
#endif

// Dialect.cpp gives `texture<...>` this name, which leaves the word to programs that use it.
template <class T, int dimensions = 1, int mode = 0> struct $exture {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};

#define WARPLINT_FETCH(name)                                                                       \
  template <class T, int dimensions, int mode, class... Place>                                     \
  __device__ T name($exture<T, dimensions, mode>, Place...);
WARPLINT_FETCH(tex1Dfetch)
WARPLINT_FETCH(tex1D)
WARPLINT_FETCH(tex2D)
WARPLINT_FETCH(tex3D)
#undef WARPLINT_FETCH

template <class Texture, class... Rest>
cudaError_t cudaBindTexture(size_t *, const Texture &, const void *, const Rest &...);
template <class Texture, class... Rest>
cudaError_t cudaBindTexture2D(size_t *, const Texture &, const void *, const Rest &...);
template <class Texture, class... Rest>
cudaError_t cudaBindTextureToArray(const Texture &, const Rest &...);
template <class Texture> cudaError_t cudaUnbindTexture(const Texture &);
