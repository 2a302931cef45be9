// RUN: %verify --checks=cuda-stream-race %s
#include "common.h"

__global__ void fill(float *out) { out[threadIdx.x] = 1; }
__global__ void copy(float *out, const float *in) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void count(float *out) { atomicAdd(out, 1); }

struct Setup {
  float *a = onDevice<float>(64), *b = onDevice<float>(64), *c = onDevice<float>(64);
  cudaStream_t one, two, apart;
  cudaEvent_t event;
  Setup() {
    CHECK(cudaStreamCreate(&one));
    CHECK(cudaStreamCreate(&two));
    CHECK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&event));
  }
};
#define FILL(stream) fill<<<1, 32, 0, stream>>>(s.a)
#define RULE(name, first, between, second) void name(float *host) { Setup s; first; between; second; }

RULE(sameStream, FILL(s.one), , FILL(s.one))  // quiet: holds
RULE(otherStream, FILL(s.one), , FILL(s.two)) // error: may still be writing it on another stream

RULE(legacyAfterBlocking, FILL(s.one), , FILL(0))    // quiet: holds
RULE(legacyAfterNonBlocking, FILL(s.apart), , FILL(0)) // error: on another stream
RULE(blockingAfterLegacy, FILL(0), , FILL(s.one))    // quiet: holds
RULE(nonBlockingAfterLegacy, FILL(0), , FILL(s.apart)) // error: on another stream
RULE(throughLegacy, FILL(s.one), cudaMemsetAsync(s.b, 0, 4), FILL(s.two)) // quiet: holds
RULE(perThread, FILL(s.one), , FILL(cudaStreamPerThread)) // error: on another stream

RULE(event, FILL(s.one), (cudaEventRecord(s.event, s.one), cudaStreamWaitEvent(s.two, s.event)), FILL(s.two)) // quiet: holds
RULE(earlyEvent, (cudaEventRecord(s.event, s.one), FILL(s.one)), cudaStreamWaitEvent(s.two, s.event), FILL(s.two)) // error: on another stream

RULE(waited, FILL(s.one), cudaStreamSynchronize(s.one), FILL(s.two))     // quiet: holds
RULE(wrongWait, FILL(s.one), cudaStreamSynchronize(s.two), FILL(s.two))  // error: on another stream
RULE(polled, FILL(s.one), while (cudaStreamQuery(s.one) != cudaSuccess), FILL(s.two)) // quiet: unknown a wait covers
RULE(askedOnce, FILL(s.one), cudaStreamQuery(s.one), FILL(s.two))        // error: on another stream

RULE(copyBlocks, cudaMemcpy(host, s.a, 128, cudaMemcpyDeviceToHost), , FILL(s.apart))  // quiet: unknown may have queued
RULE(deviceCopy, cudaMemcpy(s.b, s.a, 128, cudaMemcpyDeviceToDevice), , FILL(s.apart)) // error: may still be reading
RULE(fillOrdered, cudaMemset(s.a, 0, 128), , FILL(s.one))   // quiet: holds
RULE(fillReturns, cudaMemset(s.a, 0, 128), , FILL(s.apart)) // error: while 'cudaMemset'
RULE(stagedOrdered, float v[32], cudaMemcpy(s.a, v, 128, cudaMemcpyHostToDevice), FILL(s.one)) // quiet: holds
RULE(staged, float v[32], cudaMemcpy(s.a, v, 128, cudaMemcpyHostToDevice), FILL(s.apart))      // advice: while 'cudaMemcpy'

RULE(freeWaits, FILL(s.one), cudaFree(s.b), FILL(s.two)) // quiet: holds
RULE(poolFreeDoesNot, (cudaMallocAsync(&s.b, 4, s.one), FILL(s.one)), cudaFree(s.b), FILL(s.two)) // error: on another stream
RULE(freedInOrder, FILL(s.one), , cudaFreeAsync(s.a, s.one))  // quiet: holds
RULE(freedElsewhere, FILL(s.one), , cudaFreeAsync(s.a, s.two)) // error: a stream-ordered free writes

void bytes() {
  Setup s;
  copy<<<1, 32, 0, s.one>>>(s.b, s.a);
  copy<<<1, 32, 0, s.two>>>(s.b + 32, s.a); // quiet: holds
  count<<<1, 1, 0, s.one>>>(s.c);
  count<<<1, 1, 0, s.two>>>(s.c);      // quiet: holds
  fill<<<1, 32, 0, s.apart>>>(s.a + 31); // error: may still be reading
}

void chunks(int n, cudaStream_t callers) {
  Setup s;
  cudaMemsetAsync(s.a, 0, n * sizeof(float), s.one);
  cudaMemsetAsync(s.a + n, 0, n * sizeof(float), s.two); // quiet: unknown an input
  FILL(callers);                                         // quiet: unknown its stream comes
}

void graphs(bool isOrdered) {
  Setup s;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(s.one, cudaStreamCaptureModeGlobal);
  FILL(s.one);
  cudaStreamEndCapture(s.one, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  FILL(s.two); // quiet: holds
  cudaGraphLaunch(runnable, s.two);
  cudaStreamSynchronize(s.one);
  cudaDeviceSynchronize();
  cudaGraphLaunch(runnable, s.two);
  FILL(s.one); // error: on another stream
}

__global__ void signal(volatile float *flag) { *flag = 1; }
void signals() {
  Setup s;
  signal<<<1, 1, 0, s.one>>>(s.a);
  signal<<<1, 1, 0, s.two>>>(s.a); // quiet: signalling
}

void linkedOnlyIfAsked(bool asked) {
  Setup s;
  FILL(s.one);
  cudaEventRecord(s.event, s.one);
  if (asked)
    cudaStreamWaitEvent(s.two, s.event);
  FILL(s.two); // quiet: unknown only for some paths
}

__global__ void everyEighth(float *out) {
  out[threadIdx.x * 8] = 1;
  out[threadIdx.x * 8 + 1] = 1;
  out[threadIdx.x * 8 + 2] = 1;
}
void interleaved() {
  Setup s;
  everyEighth<<<1, 4, 0, s.one>>>(s.a);
  everyEighth<<<1, 4, 0, s.two>>>(s.a + 4); // quiet: unknown only 6 pairs
}
