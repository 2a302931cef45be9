// The runtime API: errors, memory, streams, events and launches.
#pragma once
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 13000

#include "device_management.h"
#include "graph_api.h"

WARPLINT_C_BEGIN
WARPLINT_BOTH cudaError_t cudaGetLastError(void), cudaPeekAtLastError(void);
WARPLINT_BOTH const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);

WARPLINT_BOTH cudaError_t cudaMalloc(void **, size_t), cudaFree(void *);
cudaError_t cudaMallocManaged(void **, size_t, unsigned WARPLINT_OR(cudaMemAttachGlobal)),
    cudaMallocPitch(void **, size_t *, size_t, size_t), cudaMalloc3D(cudaPitchedPtr *, cudaExtent),
    cudaMallocHost(void **, size_t), cudaHostAlloc(void **, size_t, unsigned), cudaFreeHost(void *),
    cudaMallocAsync(void **, size_t, cudaStream_t),
    cudaMallocFromPoolAsync(void **, size_t, cudaMemPool_t, cudaStream_t),
    cudaFreeAsync(void *, cudaStream_t);
cudaError_t cudaHostRegister(void *, size_t, unsigned), cudaHostUnregister(void *),
    cudaHostGetDevicePointer(void **, void *, unsigned), cudaHostGetFlags(unsigned *, void *),
    cudaGetSymbolAddress(void **, const void *), cudaGetSymbolSize(size_t *, const void *),
    cudaMemGetInfo(size_t *, size_t *),
    cudaPointerGetAttributes(cudaPointerAttributes *, const void *),
    cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, cudaMemLocation),
    cudaMemPrefetchAsync(const void *, size_t, cudaMemLocation, unsigned,
                         cudaStream_t WARPLINT_OR(0)),
    cudaStreamAttachMemAsync(cudaStream_t, void *, size_t WARPLINT_OR(0),
                             unsigned WARPLINT_OR(cudaMemAttachSingle));
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *, int),
    cudaDeviceGetMemPool(cudaMemPool_t *, int), cudaDeviceSetMemPool(int, cudaMemPool_t),
    cudaMemPoolCreate(cudaMemPool_t *, const cudaMemPoolProps *), cudaMemPoolDestroy(cudaMemPool_t),
    cudaMemPoolTrimTo(cudaMemPool_t, size_t),
    cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void *),
    cudaMemPoolGetAttribute(cudaMemPool_t, cudaMemPoolAttr, void *),
    cudaMemPoolSetAccess(cudaMemPool_t, const cudaMemAccessDesc *, size_t),
    cudaMemPoolGetAccess(cudaMemAccessFlags *, cudaMemPool_t, cudaMemLocation *),
    cudaMemPoolExportPointer(cudaMemPoolPtrExportData *, void *),
    cudaMemPoolImportPointer(void **, cudaMemPool_t, cudaMemPoolPtrExportData *),
    cudaMemPoolExportToShareableHandle(void *, cudaMemPool_t, cudaMemAllocationHandleType,
                                       unsigned),
    cudaMemPoolImportFromShareableHandle(cudaMemPool_t *, void *, cudaMemAllocationHandleType,
                                         unsigned);
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *, void *),
    cudaIpcOpenMemHandle(void **, cudaIpcMemHandle_t, unsigned), cudaIpcCloseMemHandle(void *),
    cudaIpcGetEventHandle(cudaIpcEventHandle_t *, cudaEvent_t),
    cudaIpcOpenEventHandle(cudaEvent_t *, cudaIpcEventHandle_t);

#define WARPLINT_TRANSFER(name, ...)                                                               \
  cudaError_t name(__VA_ARGS__);                                                                   \
  WARPLINT_BOTH cudaError_t name##Async(__VA_ARGS__, cudaStream_t WARPLINT_OR(0));
WARPLINT_TRANSFER(cudaMemcpy, void *, const void *, size_t, cudaMemcpyKind)
WARPLINT_TRANSFER(cudaMemcpy2D, void *, size_t, const void *, size_t, size_t, size_t,
                  cudaMemcpyKind)
WARPLINT_TRANSFER(cudaMemcpy3D, const cudaMemcpy3DParms *)
WARPLINT_TRANSFER(cudaMemcpyPeer, void *, int, const void *, int, size_t)
WARPLINT_TRANSFER(cudaMemcpyToSymbol, const void *, const void *, size_t, size_t WARPLINT_OR(0),
                  cudaMemcpyKind WARPLINT_OR(cudaMemcpyHostToDevice))
WARPLINT_TRANSFER(cudaMemcpyFromSymbol, void *, const void *, size_t, size_t WARPLINT_OR(0),
                  cudaMemcpyKind WARPLINT_OR(cudaMemcpyDeviceToHost))
WARPLINT_TRANSFER(cudaMemcpyToArray, cudaArray_t, size_t, size_t, const void *, size_t,
                  cudaMemcpyKind)
WARPLINT_TRANSFER(cudaMemcpyFromArray, void *, cudaArray_const_t, size_t, size_t, size_t,
                  cudaMemcpyKind)
WARPLINT_TRANSFER(cudaMemcpy2DToArray, cudaArray_t, size_t, size_t, const void *, size_t, size_t,
                  size_t, cudaMemcpyKind)
WARPLINT_TRANSFER(cudaMemcpy2DFromArray, void *, size_t, cudaArray_const_t, size_t, size_t, size_t,
                  size_t, cudaMemcpyKind)
WARPLINT_TRANSFER(cudaMemset, void *, int, size_t)
WARPLINT_TRANSFER(cudaMemset2D, void *, size_t, int, size_t, size_t)
WARPLINT_TRANSFER(cudaMemset3D, cudaPitchedPtr, int, cudaExtent)
#undef WARPLINT_TRANSFER

WARPLINT_BOTH cudaError_t cudaStreamCreateWithFlags(cudaStream_t *, unsigned),
    cudaStreamDestroy(cudaStream_t),
    cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned WARPLINT_OR(0)),
    cudaEventCreateWithFlags(cudaEvent_t *, unsigned),
    cudaEventRecord(cudaEvent_t, cudaStream_t WARPLINT_OR(0)),
    cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t WARPLINT_OR(0), unsigned WARPLINT_OR(0)),
    cudaEventDestroy(cudaEvent_t);
cudaError_t cudaStreamCreate(cudaStream_t *),
    cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int),
    cudaStreamSynchronize(cudaStream_t), cudaStreamQuery(cudaStream_t),
    cudaStreamGetFlags(cudaStream_t, unsigned *), cudaStreamGetPriority(cudaStream_t, int *),
    cudaStreamGetId(cudaStream_t, unsigned long long *),
    cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue *),
    cudaStreamGetAttribute(cudaStream_t, cudaStreamAttrID, cudaStreamAttrValue *),
    cudaStreamAddCallback(cudaStream_t, cudaStreamCallback_t, void *, unsigned),
    cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t, void *);
cudaError_t cudaEventCreate(cudaEvent_t *), cudaEventSynchronize(cudaEvent_t),
    cudaEventQuery(cudaEvent_t), cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);

// Clang turns <<<...>>> into calls of these.
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t WARPLINT_OR(0), void *WARPLINT_OR(0));
__device__ void *cudaGetParameterBuffer(size_t, size_t);
__device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned, cudaStream_t);

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *, const void *, void **);
__device__ void cudaGridDependencySynchronize(void), cudaTriggerProgrammaticLaunchCompletion(void);
WARPLINT_C_END

cudaError_t WARPLINT_OVERLOAD cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);
cudaError_t WARPLINT_OVERLOAD cudaMemPrefetchAsync(const void *, size_t, int,
                                                   cudaStream_t WARPLINT_OR(0));

#ifndef __cplusplus
cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t),
    cudaLaunchCooperativeKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t),
    cudaFuncGetAttributes(cudaFuncAttributes *, const void *),
    cudaFuncSetAttribute(const void *, cudaFuncAttribute, int),
    cudaFuncSetCacheConfig(const void *, cudaFuncCache),
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, const void *, int, size_t);
#else
cudaError_t cudaEventCreate(cudaEvent_t *, unsigned), cudaMallocHost(void **, size_t, unsigned);

#define WARPLINT_TYPED(name, ...) template <class T> WARPLINT_BOTH cudaError_t name(__VA_ARGS__);
WARPLINT_TYPED(cudaMalloc, T **, size_t)
WARPLINT_TYPED(cudaMallocManaged, T **, size_t, unsigned = cudaMemAttachGlobal)
WARPLINT_TYPED(cudaMallocPitch, T **, size_t *, size_t, size_t)
WARPLINT_TYPED(cudaMallocHost, T **, size_t, unsigned = 0)
WARPLINT_TYPED(cudaHostAlloc, T **, size_t, unsigned)
WARPLINT_TYPED(cudaMallocAsync, T **, size_t, cudaStream_t)
WARPLINT_TYPED(cudaMallocAsync, T **, size_t, cudaMemPool_t, cudaStream_t)
WARPLINT_TYPED(cudaMallocFromPoolAsync, T **, size_t, cudaMemPool_t, cudaStream_t)
WARPLINT_TYPED(cudaHostGetDevicePointer, T **, void *, unsigned)
WARPLINT_TYPED(cudaGetSymbolAddress, void **, const T &)
WARPLINT_TYPED(cudaGetSymbolSize, size_t *, const T &)
WARPLINT_TYPED(cudaMemcpyToSymbol, const T &, const void *, size_t, size_t = 0,
               cudaMemcpyKind = cudaMemcpyHostToDevice)
WARPLINT_TYPED(cudaMemcpyToSymbolAsync, const T &, const void *, size_t, size_t = 0,
               cudaMemcpyKind = cudaMemcpyHostToDevice, cudaStream_t = 0)
WARPLINT_TYPED(cudaMemcpyFromSymbol, void *, const T &, size_t, size_t = 0,
               cudaMemcpyKind = cudaMemcpyDeviceToHost)
WARPLINT_TYPED(cudaMemcpyFromSymbolAsync, void *, const T &, size_t, size_t = 0,
               cudaMemcpyKind = cudaMemcpyDeviceToHost, cudaStream_t = 0)

WARPLINT_TYPED(cudaLaunchKernel, T *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0)
WARPLINT_TYPED(cudaLaunchCooperativeKernel, T *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0)
WARPLINT_TYPED(cudaFuncGetAttributes, cudaFuncAttributes *, T *)
WARPLINT_TYPED(cudaFuncSetAttribute, T *, cudaFuncAttribute, int)
WARPLINT_TYPED(cudaFuncSetCacheConfig, T *, cudaFuncCache)
WARPLINT_TYPED(cudaFuncSetSharedMemConfig, T *, cudaSharedMemConfig)
WARPLINT_TYPED(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int *, T, int, size_t)
WARPLINT_TYPED(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *, T, int, size_t,
               unsigned)
WARPLINT_TYPED(cudaOccupancyMaxPotentialBlockSize, int *, int *, T, size_t = 0, int = 0)
WARPLINT_TYPED(cudaOccupancyAvailableDynamicSMemPerBlock, size_t *, T *, int, int)
WARPLINT_TYPED(cudaOccupancyMaxPotentialClusterSize, int *, T *, const cudaLaunchConfig_t *)
WARPLINT_TYPED(cudaOccupancyMaxActiveClusters, int *, T *, const cudaLaunchConfig_t *)
#undef WARPLINT_TYPED
template <class Bytes, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *, int *, T, Bytes, int = 0);
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *, void (*)(Parameters...),
                               Arguments &&...);
#endif
