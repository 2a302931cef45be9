// Graphs and stream capture.
#pragma once

#include "driver_types.h"

typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef unsigned long long cudaGraphConditionalHandle;
typedef struct cudaGraphEdgeData cudaGraphEdgeData;

typedef enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal,
  cudaStreamCaptureModeThreadLocal,
  cudaStreamCaptureModeRelaxed
} cudaStreamCaptureMode;
typedef enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone,
  cudaStreamCaptureStatusActive,
  cudaStreamCaptureStatusInvalidated
} cudaStreamCaptureStatus;
typedef enum cudaStreamUpdateCaptureDependenciesFlags {
  cudaStreamAddCaptureDependencies,
  cudaStreamSetCaptureDependencies
} cudaStreamUpdateCaptureDependenciesFlags;
typedef enum cudaGraphNodeType {
  cudaGraphNodeTypeKernel,
  cudaGraphNodeTypeMemcpy,
  cudaGraphNodeTypeMemset,
  cudaGraphNodeTypeHost,
  cudaGraphNodeTypeGraph,
  cudaGraphNodeTypeEmpty,
  cudaGraphNodeTypeWaitEvent,
  cudaGraphNodeTypeEventRecord,
  cudaGraphNodeTypeMemAlloc = 10,
  cudaGraphNodeTypeMemFree,
  cudaGraphNodeTypeConditional = 13
} cudaGraphNodeType;
typedef enum cudaGraphConditionalNodeType {
  cudaGraphCondTypeIf,
  cudaGraphCondTypeWhile,
  cudaGraphCondTypeSwitch
} cudaGraphConditionalNodeType;
typedef enum cudaGraphConditionalHandleFlags {
  cudaGraphCondAssignDefault = 1
} cudaGraphConditionalHandleFlags;
typedef enum cudaGraphInstantiateFlags {
  cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
  cudaGraphInstantiateFlagUpload,
  cudaGraphInstantiateFlagDeviceLaunch = 4,
  cudaGraphInstantiateFlagUseNodePriority = 8
} cudaGraphInstantiateFlags;
typedef enum cudaGraphExecUpdateResult {
  cudaGraphExecUpdateSuccess,
  cudaGraphExecUpdateError,
  cudaGraphExecUpdateErrorTopologyChanged
} cudaGraphExecUpdateResult;
typedef enum cudaGraphMemAttributeType {
  cudaGraphMemAttrUsedMemCurrent,
  cudaGraphMemAttrUsedMemHigh,
  cudaGraphMemAttrReservedMemCurrent,
  cudaGraphMemAttrReservedMemHigh
} cudaGraphMemAttributeType;

typedef struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
} cudaKernelNodeParams;
typedef struct cudaMemsetParams {
  void *dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
} cudaMemsetParams;
typedef struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void *userData;
} cudaHostNodeParams;
typedef struct cudaMemAllocNodeParams {
  cudaMemPoolProps poolProps;
  const cudaMemAccessDesc *accessDescs;
  size_t accessDescCount, bytesize;
  void *dptr;
} cudaMemAllocNodeParams;
typedef struct cudaConditionalNodeParams {
  cudaGraphConditionalHandle handle;
  cudaGraphConditionalNodeType type;
  unsigned size;
  cudaGraph_t *phGraph_out;
} cudaConditionalNodeParams;
typedef struct cudaGraphNodeParams {
  cudaGraphNodeType type;
  int reserved0[3];
  union {
    long long reserved1[29];
    cudaKernelNodeParams kernel;
    cudaMemsetParams memset;
    cudaHostNodeParams host;
    cudaMemAllocNodeParams alloc;
    cudaConditionalNodeParams conditional;
  };
  long long reserved2;
} cudaGraphNodeParams;
typedef struct cudaGraphExecUpdateResultInfo {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

cudaError_t cudaStreamBeginCapture(cudaStream_t, cudaStreamCaptureMode),
    cudaStreamEndCapture(cudaStream_t, cudaGraph_t *),
    cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus *),
    cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *),
    cudaStreamBeginCaptureToGraph(cudaStream_t, cudaGraph_t, const cudaGraphNode_t *,
                                  const cudaGraphEdgeData *, size_t, cudaStreamCaptureMode);
cudaError_t cudaGraphCreate(cudaGraph_t *, unsigned), cudaGraphClone(cudaGraph_t *, cudaGraph_t),
    cudaGraphDestroy(cudaGraph_t), cudaGraphDestroyNode(cudaGraphNode_t),
    cudaGraphGetNodes(cudaGraph_t, cudaGraphNode_t *, size_t *),
    cudaGraphGetRootNodes(cudaGraph_t, cudaGraphNode_t *, size_t *),
    cudaGraphNodeGetType(cudaGraphNode_t, cudaGraphNodeType *),
    cudaGraphDebugDotPrint(cudaGraph_t, const char *, unsigned),
    cudaGraphKernelNodeGetParams(cudaGraphNode_t, cudaKernelNodeParams *),
    cudaGraphKernelNodeSetParams(cudaGraphNode_t, const cudaKernelNodeParams *),
    cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *, cudaGraph_t,
                                     unsigned WARPLINT_OR(0), unsigned WARPLINT_OR(0));
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, unsigned long long WARPLINT_OR(0)),
    cudaGraphInstantiateWithFlags(cudaGraphExec_t *, cudaGraph_t,
                                  unsigned long long WARPLINT_OR(0)),
    cudaGraphUpload(cudaGraphExec_t, cudaStream_t), cudaGraphExecDestroy(cudaGraphExec_t),
    cudaGraphExecUpdate(cudaGraphExec_t, cudaGraph_t, cudaGraphExecUpdateResultInfo *),
    cudaGraphExecKernelNodeSetParams(cudaGraphExec_t, cudaGraphNode_t,
                                     const cudaKernelNodeParams *);
cudaError_t cudaDeviceGraphMemTrim(int),
    cudaDeviceGetGraphMemAttribute(int, cudaGraphMemAttributeType, void *);
WARPLINT_BOTH cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned);

#define WARPLINT_NODE(kind, ...)                                                                   \
  cudaError_t cudaGraphAdd##kind(cudaGraphNode_t *, cudaGraph_t, const cudaGraphNode_t *,          \
                                 __VA_ARGS__);
WARPLINT_NODE(Node, const cudaGraphEdgeData *, size_t, cudaGraphNodeParams *)
WARPLINT_NODE(EmptyNode, size_t)
WARPLINT_NODE(KernelNode, size_t, const cudaKernelNodeParams *)
WARPLINT_NODE(MemcpyNode, size_t, const cudaMemcpy3DParms *)
WARPLINT_NODE(MemcpyNode1D, size_t, void *, const void *, size_t, cudaMemcpyKind)
WARPLINT_NODE(MemsetNode, size_t, const cudaMemsetParams *)
WARPLINT_NODE(HostNode, size_t, const cudaHostNodeParams *)
WARPLINT_NODE(ChildGraphNode, size_t, cudaGraph_t)
WARPLINT_NODE(EventRecordNode, size_t, cudaEvent_t)
WARPLINT_NODE(EventWaitNode, size_t, cudaEvent_t)
WARPLINT_NODE(MemAllocNode, size_t, cudaMemAllocNodeParams *)
WARPLINT_NODE(MemFreeNode, size_t, void *)
#undef WARPLINT_NODE

cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t *, const cudaGraphNode_t *,
                                     const cudaGraphEdgeData *, size_t),
    cudaStreamUpdateCaptureDependencies(cudaStream_t, cudaGraphNode_t *, const cudaGraphEdgeData *,
                                        size_t, unsigned),
    cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus *, unsigned long long *,
                             cudaGraph_t *, const cudaGraphNode_t **, const cudaGraphEdgeData **,
                             size_t *);

// As they were before CUDA 12 changed the first two, and CUDA 13 added edge data to the others.
WARPLINT_OVERLOAD cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t,
                                                   cudaGraphNode_t *, char *, size_t),
    cudaGraphExecUpdate(cudaGraphExec_t, cudaGraph_t, cudaGraphNode_t *,
                        cudaGraphExecUpdateResult *),
    cudaGraphAddNode(cudaGraphNode_t *, cudaGraph_t, const cudaGraphNode_t *, size_t,
                     cudaGraphNodeParams *),
    cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t *, const cudaGraphNode_t *, size_t),
    cudaStreamUpdateCaptureDependencies(cudaStream_t, cudaGraphNode_t *, size_t,
                                        unsigned WARPLINT_OR(0)),
    cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus *,
                             unsigned long long *WARPLINT_OR(0), cudaGraph_t *WARPLINT_OR(0),
                             const cudaGraphNode_t **WARPLINT_OR(0), size_t *WARPLINT_OR(0));
