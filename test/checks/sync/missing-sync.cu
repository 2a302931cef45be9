// RUN: %verify --checks=cuda-missing-sync %s
#include "common.h"
#include <algorithm>
#include <numeric>

__global__ void fill(int *out, int n) {
  if (INDEX(x) < n)
    out[INDEX(x)] = 1; // note: the kernel writes it here
}
__global__ void look(const int *in, int *out) { *out = *in; }
__global__ void countWithHost(int *total) { atomicAdd_system(total, 1); }
__managed__ int flag;
__global__ void raise() { flag = 1; }

static int *managed() {
  int *p;
  CHECK(cudaMallocManaged(&p, 256 * sizeof(int))); // note: it is managed memory
  return p;
}
static int *pinned() {
  int *p;
  CHECK(cudaMallocHost(&p, 256 * sizeof(int)));
  return p;
}
static cudaStream_t stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t made;
  CHECK(cudaStreamCreateWithFlags(&made, flags));
  return made;
}
static cudaEvent_t event() {
  cudaEvent_t made;
  CHECK(cudaEventCreate(&made));
  return made;
}

int afterLaunch() {
  int *p = managed();
  fill<<<1, 256>>>(p, 256); // note: nothing waits for it
  return p[0];              // error: the host reads 'p[0]' while kernel 'fill'
}
int managedVariable() {
  raise<<<1, 1>>>();
  return flag; // error: the host reads 'flag'
}
void overwritesKernelInput(int *out) {
  int *p = managed();
  look<<<1, 1>>>(p, out);
  *p = 2; // error: the host overwrites '*p'
}
int afterAsyncCopy(int *device) {
  int *p = pinned();
  CHECK(cudaMemcpyAsync(p, device, 4, cudaMemcpyDeviceToHost, stream()));
  return *p; // error: 'cudaMemcpyAsync' may still be writing
}
int pageable(int *device) {
  int value;
  CHECK(cudaMemcpyAsync(&value, device, 4, cudaMemcpyDeviceToHost, stream()));
  return value; // advice: the host reads 'value'
}
int wrongStream() {
  int *p = managed();
  fill<<<1, 256, 0, stream()>>>(p, 256);
  CHECK(cudaStreamSynchronize(stream()));
  return p[0]; // error: the host reads
}
int copyIgnoresNonBlockingStream(int *device) {
  int *p = managed(), value;
  fill<<<1, 256, 0, stream()>>>(p, 256);
  CHECK(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
  return p[0]; // error: the host reads
}
int deviceCopyDoesNotWait(int *a) {
  int *p = managed();
  fill<<<1, 256>>>(p, 256);
  CHECK(cudaMemcpy(onDevice<int>(1), onDevice<int>(1), 4, cudaMemcpyDeviceToDevice));
  return p[0]; // error: the host reads
}
int eventRecordedTooEarly() {
  int *p = managed();
  cudaEvent_t done = event();
  CHECK(cudaEventRecord(done));
  fill<<<1, 256>>>(p, 256);
  CHECK(cudaEventSynchronize(done));
  return p[0]; // error: the host reads
}
int waitsOnlyIfAsked(bool asked) {
  int *p = managed();
  fill<<<1, 256>>>(p, 256);
  if (asked)
    CHECK(cudaDeviceSynchronize());
  return std::accumulate(p, p + 256, 0); // warning: the host reads
}
void refilledInNextIteration(int *device, const int *source, int rounds) {
  int *p = pinned();
  cudaStream_t queue = stream();
  for (int i = 0; i < rounds; ++i) {
    std::memcpy(p, source + i, 4); // warning: the host overwrites
    CHECK(cudaMemcpyAsync(device + i, p, 4, cudaMemcpyHostToDevice, queue));
  }
}
float unfinishedEvent() {
  cudaEvent_t start = event(), stop = event();
  float time;
  CHECK(cudaEventRecord(start));
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(start));
  CHECK(cudaEventElapsedTime(&time, start, stop)); // error: time of an event
  return time;
}

int deviceWait() {
  int *p = managed();
  fill<<<1, 256, 0, stream()>>>(p, 256);
  CHECK(cudaDeviceSynchronize());
  return p[0]; // quiet: holds
}
int blockingCopyWaits(int *device) {
  int *p = managed(), value;
  fill<<<1, 256, 0, stream(cudaStreamDefault)>>>(p, 256);
  CHECK(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
  return p[0]; // quiet: holds
}
int throughEventAndOtherStream() {
  int *p = managed();
  cudaStream_t first = stream(), second = stream();
  cudaEvent_t done = event();
  fill<<<1, 256, 0, first>>>(p, 256);
  CHECK(cudaEventRecord(done, first));
  CHECK(cudaStreamWaitEvent(second, done, 0));
  CHECK(cudaStreamSynchronize(second));
  return p[0]; // quiet: holds
}
int polled() {
  int *p = managed();
  cudaStream_t queue = stream();
  fill<<<1, 256, 0, queue>>>(p, 256);
  while (cudaStreamQuery(queue) == cudaErrorNotReady) {
  }
  return p[0]; // quiet: unknown a wait covers
}
int waitedForInLoop(int count) {
  int *p = managed();
  cudaStream_t queues[64];
  for (int i = 0; i < count; ++i)
    queues[i] = stream();
  for (int i = 0; i < count; ++i)
    fill<<<1, 4, 0, queues[i]>>>(p + 4 * i, 4);
  for (int i = 0; i < count; ++i)
    CHECK(cudaStreamSynchronize(queues[i]));
  return p[0]; // quiet: unknown a wait covers
}
int bothOnlyRead(int *out) {
  int *p = managed();
  look<<<1, 1>>>(p, out);
  return *p; // quiet: holds
}
void otherHalf() {
  int *p = managed();
  fill<<<1, 256>>>(p, 128);
  for (int i = 128; i < 256; ++i)
    p[i] = 0; // quiet: unknown found no values
}
void pageableSourceIsStaged(int *device) {
  int value = 1;
  CHECK(cudaMemcpyAsync(device, &value, 4, cudaMemcpyHostToDevice, stream()));
  value = 2; // quiet
}
int unseenCodeMayWait() {
  int *p = managed();
  fill<<<1, 256>>>(p, 256);
  unknownNumber();
  return p[0]; // quiet: unknown may wait
}
int captured(cudaGraph_t *graph) {
  int *p = managed();
  cudaStream_t queue = stream();
  CHECK(cudaStreamBeginCapture(queue, cudaStreamCaptureModeGlobal));
  fill<<<1, 256, 0, queue>>>(p, 256);
  CHECK(cudaStreamEndCapture(queue, graph));
  return p[0]; // quiet: holds
}
int systemWideAtomics() {
  int *p = managed();
  countWithHost<<<1, 32>>>(p);
  return *p; // quiet: signalling
}
void doubleBuffered(char *device, size_t chunk, size_t bytes, FILE *file) {
  char *space;
  CHECK(cudaMallocHost(&space, 2 * chunk));
  char *arriving = space, *ready = space + chunk;
  for (size_t done = 0; done < bytes; done += chunk) {
    CHECK(cudaMemcpyAsync(arriving, device + done, chunk, cudaMemcpyDeviceToHost, 0));
    std::fwrite(ready, 1, chunk, file); // quiet: unknown a value that is out of sight
    CHECK(cudaStreamSynchronize(0));
    std::swap(arriving, ready);
  }
}
float finishedEvent() {
  cudaEvent_t start = event(), stop = event();
  float time;
  CHECK(cudaEventRecord(start));
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  CHECK(cudaEventElapsedTime(&time, start, stop)); // quiet: holds
  return time;
}
int polledFlag() {
  int *p = managed();
  fill<<<1, 256>>>(p, 256);
  return *(volatile int *)p; // quiet: signalling
}
int linkedOnlyIfAsked(bool asked) {
  int *p = managed();
  cudaStream_t first = stream(), second = stream();
  cudaEvent_t done = event();
  fill<<<1, 256, 0, first>>>(p, 256);
  CHECK(cudaEventRecord(done, first));
  if (asked)
    CHECK(cudaStreamWaitEvent(second, done, 0));
  CHECK(cudaStreamSynchronize(second));
  return p[0]; // quiet: unknown may wait
}
__global__ void throughTable(int **table) { **table = 1; }
int reachedThroughTable(int **table) {
  int *p = managed();
  throughTable<<<1, 1>>>(table);
  return p[0]; // quiet: unknown accesses are out of sight
}
int waitedForOnManyPaths(const int *choices) {
  int *p = managed();
  fill<<<1, 256>>>(p, 256);
  for (int i = 0; i < 5; ++i)
    for (int j = 0; j < 5; ++j)
      if (choices[i * 5 + j])
        CHECK(cudaDeviceSynchronize());
  return p[0]; // quiet: unknown 24 conditional waits
}
cudaError_t waitedForInManySteps(int *sum) {
  int *p = managed();
  cudaStream_t queue = stream();
  for (int i = 0; i < 40; i += 10)
    for (int j = 0; j < 10; ++j) {
      fill<<<1, 256, 0, queue>>>(p, 256);
      TRY(cudaStreamSynchronize(queue));
      *sum += p[i + j]; // quiet: holds
    }
  return cudaSuccess;
}
static __device__ void set(int *out) { *out = 1; }
__global__ void setBoth(int *first, int *second) {
  set(first);
  set(second);
}
int secondCallOfHelper() {
  int *first = managed(), *second = managed();
  setBoth<<<1, 1>>>(first, second);
  return *second; // error: the host reads
}
__global__ void manyStores(int *out) {
  out[0] = 1, out[1] = 1, out[2] = 1, out[3] = 1, out[4] = 1, out[5] = 1;
  out[6] = 1, out[7] = 1, out[8] = 1, out[9] = 1, out[10] = 1, out[11] = 1;
  out[12] = 1, out[13] = 1, out[14] = 1, out[15] = 1, out[16] = 1, out[17] = 1;
}
int afterManyStores() {
  int *p = managed();
  manyStores<<<1, 1>>>(p);
  return p[100]; // quiet: unknown first 16 accesses
}
cudaEvent_t sharedEvent();
int unseenWorkAndEvent() {
  int *p = managed();
  cudaStream_t queue = stream();
  CHECK(cudaStreamWaitEvent(queue, sharedEvent(), 0));
  CHECK(cudaStreamSynchronize(queue));
  return p[0]; // quiet: unknown accesses are out of sight
}

int oneWaitCuresAll(const int *rows, const int *columns, cudaStream_t stream) {
  int first[4], second[4];
  cudaMemcpyAsync(first, rows, 16, cudaMemcpyDeviceToHost, stream);
  cudaMemcpyAsync(second, columns, 16, cudaMemcpyDeviceToHost, stream);
  int sum = first[0]; // advice: the host reads 'first[0]'
  sum += first[1];    // quiet: same-cause
  sum += second[0];   // quiet: same-cause
  cudaMemcpyAsync(second, rows, 16, cudaMemcpyDeviceToHost, stream);
  return sum + second[1]; // advice: the host reads 'second[1]'
}
