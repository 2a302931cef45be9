// Arrays, textures, surfaces and the resources shared with graphics libraries.
#pragma once

#include "driver_types.h"

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
typedef struct cudaResourceViewDesc cudaResourceViewDesc;

#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
#define cudaArrayCubemap 4
#define cudaArrayTextureGather 8

typedef enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat,
  cudaChannelFormatKindNone
} cudaChannelFormatKind;
typedef enum cudaResourceType {
  cudaResourceTypeArray,
  cudaResourceTypeMipmappedArray,
  cudaResourceTypeLinear,
  cudaResourceTypePitch2D
} cudaResourceType;
typedef enum cudaTextureAddressMode {
  cudaAddressModeWrap,
  cudaAddressModeClamp,
  cudaAddressModeMirror,
  cudaAddressModeBorder
} cudaTextureAddressMode;
typedef enum cudaTextureFilterMode {
  cudaFilterModePoint,
  cudaFilterModeLinear
} cudaTextureFilterMode;
typedef enum cudaTextureReadMode {
  cudaReadModeElementType,
  cudaReadModeNormalizedFloat
} cudaTextureReadMode;
typedef enum cudaSurfaceBoundaryMode {
  cudaBoundaryModeZero,
  cudaBoundaryModeClamp,
  cudaBoundaryModeTrap
} cudaSurfaceBoundaryMode;
typedef enum cudaGraphicsMapFlags {
  cudaGraphicsMapFlagsNone,
  cudaGraphicsMapFlagsReadOnly,
  cudaGraphicsMapFlagsWriteDiscard
} cudaGraphicsMapFlags;
typedef enum cudaGraphicsRegisterFlags {
  cudaGraphicsRegisterFlagsNone,
  cudaGraphicsRegisterFlagsReadOnly,
  cudaGraphicsRegisterFlagsWriteDiscard,
  cudaGraphicsRegisterFlagsSurfaceLoadStore = 4
} cudaGraphicsRegisterFlags;

typedef struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
} cudaChannelFormatDesc;
typedef struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      cudaMipmappedArray_t mipmap;
    } mipmap;
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
    int reserved[32];
  } res;
  unsigned flags;
} cudaResourceDesc;
typedef struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
} cudaTextureDesc;

cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, cudaChannelFormatKind),
    cudaCreateChannelDescHalf(void), cudaCreateChannelDescHalf2(void),
    cudaCreateChannelDescHalf4(void);
cudaError_t cudaMallocArray(cudaArray_t *, const cudaChannelFormatDesc *, size_t,
                            size_t WARPLINT_OR(0), unsigned WARPLINT_OR(0)),
    cudaMalloc3DArray(cudaArray_t *, const cudaChannelFormatDesc *, cudaExtent,
                      unsigned WARPLINT_OR(0)),
    cudaFreeArray(cudaArray_t),
    cudaArrayGetInfo(cudaChannelFormatDesc *, cudaExtent *, unsigned *, cudaArray_t),
    cudaGetChannelDesc(cudaChannelFormatDesc *, cudaArray_const_t),
    cudaMallocMipmappedArray(cudaMipmappedArray_t *, const cudaChannelFormatDesc *, cudaExtent,
                             unsigned, unsigned WARPLINT_OR(0)),
    cudaGetMipmappedArrayLevel(cudaArray_t *, const struct cudaMipmappedArray *, unsigned),
    cudaFreeMipmappedArray(cudaMipmappedArray_t),
    cudaMemcpy2DArrayToArray(cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t,
                             size_t, cudaMemcpyKind WARPLINT_OR(cudaMemcpyDeviceToDevice));
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *, const cudaResourceDesc *,
                                    const cudaTextureDesc *, const cudaResourceViewDesc *),
    cudaDestroyTextureObject(cudaTextureObject_t),
    cudaCreateSurfaceObject(cudaSurfaceObject_t *, const cudaResourceDesc *),
    cudaDestroySurfaceObject(cudaSurfaceObject_t);
cudaError_t cudaGraphicsMapResources(int, cudaGraphicsResource_t *, cudaStream_t WARPLINT_OR(0)),
    cudaGraphicsUnmapResources(int, cudaGraphicsResource_t *, cudaStream_t WARPLINT_OR(0)),
    cudaGraphicsUnregisterResource(cudaGraphicsResource_t),
    cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t, unsigned),
    cudaGraphicsResourceGetMappedPointer(void **, size_t *, cudaGraphicsResource_t),
    cudaGraphicsSubResourceGetMappedArray(cudaArray_t *, cudaGraphicsResource_t, unsigned,
                                          unsigned);

#ifdef __cplusplus
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();

#define WARPLINT_FETCH(name, ...)                                                                  \
  template <class T> __device__ T name(cudaTextureObject_t, __VA_ARGS__);                          \
  template <class T> __device__ void name(T *, cudaTextureObject_t, __VA_ARGS__);
WARPLINT_FETCH(tex1Dfetch, int)
WARPLINT_FETCH(tex1D, float)
WARPLINT_FETCH(tex2D, float, float)
WARPLINT_FETCH(tex3D, float, float, float)
WARPLINT_FETCH(tex1DLod, float, float)
WARPLINT_FETCH(tex2DLod, float, float, float)
WARPLINT_FETCH(tex3DLod, float, float, float, float)
WARPLINT_FETCH(tex1DLayered, float, int)
WARPLINT_FETCH(tex2DLayered, float, float, int)
WARPLINT_FETCH(tex2DGrad, float, float, float2, float2)
WARPLINT_FETCH(tex2Dgather, float, float, int = 0)
WARPLINT_FETCH(texCubemap, float, float, float)
WARPLINT_FETCH(texCubemapLayered, float, float, float, int)
#define WARPLINT_SURFACE(name, ...)                                                                \
  WARPLINT_FETCH(name##read, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap)          \
  template <class T>                                                                               \
  __device__ void name##write(T, cudaSurfaceObject_t, __VA_ARGS__,                                 \
                              cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
WARPLINT_SURFACE(surf1D, int)
WARPLINT_SURFACE(surf2D, int, int)
WARPLINT_SURFACE(surf3D, int, int, int)
WARPLINT_SURFACE(surf1DLayered, int, int)
WARPLINT_SURFACE(surf2DLayered, int, int, int)
WARPLINT_SURFACE(surfCubemap, int, int, int)
#undef WARPLINT_SURFACE
#undef WARPLINT_FETCH
#endif
