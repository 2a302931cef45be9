// RUN: %verify --checks=cuda-memcpy-direction %s
#include "common.h"
#include <vector>

__constant__ float table[4];

void copies(float *unseen) {
  std::vector<float> host(4);
  float *device = onDevice<float>(4), *managed, *pinned, *mapped, *alias;
  CHECK(cudaMallocManaged(&managed, 16));
  CHECK(cudaMallocHost(&pinned, 16));
  CHECK(cudaHostAlloc(&mapped, 16, cudaHostAllocMapped));
  CHECK(cudaHostGetDevicePointer(&alias, mapped, 0));
  cudaMemcpy(device, host.data(), 16, cudaMemcpyDeviceToHost); // error: source is on the device
  cudaMemcpy(device, unseen, 16, cudaMemcpyHostToHost);        // warning: destination is on the host
  cudaMemcpyAsync(pinned, device, 16, cudaMemcpyDeviceToDevice); // warning: the pinned memory
  cudaMemset(host.data(), 0, 16);                              // error: destination is on the device
  cudaMemcpy(device, host.data(), 16, cudaMemcpyHostToDevice); // quiet: holds
  cudaMemcpy(host.data(), device, 16, cudaMemcpyDefault);      // quiet: holds
  cudaMemcpy(managed, device, 16, cudaMemcpyDeviceToHost);     // quiet: holds
  cudaMemcpy(alias, device, 16, cudaMemcpyDeviceToDevice);     // quiet: holds
  cudaMemcpyToSymbol(table, host.data(), 16);                  // quiet: holds
  cudaMemset(pinned, 0, 16);                                   // quiet: holds

  cudaMemcpy3DParms volume = {};
  volume.srcPtr = make_cudaPitchedPtr(host.data(), 16, 4, 1);
  volume.dstPtr = make_cudaPitchedPtr(device, 16, 4, 1);
  volume.extent = make_cudaExtent(16, 1, 1);
  volume.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&volume); // quiet: holds
  volume.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&volume); // error: source is on the device
}

bool isOnDevice(const void *);
void asksWhereItLives(float *device) {
  float values[4] = {};
  if (isOnDevice(values))
    cudaMemcpy(device, values, sizeof values, cudaMemcpyDeviceToDevice); // quiet: kind-chosen-elsewhere
  else
    cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
}

__constant__ float centres[4];
void namesSymbol(const float *from) {
  cudaMemcpyToSymbol("centres", from, 4); // error: is on the device // note: the device variable itself
  cudaMemcpyToSymbol(centres, from, 4); // quiet: unknown comes from out of sight
}

bool wantsAll();
void readsAllOrOne() {
  float all[4], *device;
  CHECK(cudaMalloc(&device, sizeof all));
  if (wantsAll())
    cudaMemcpy(all, device, sizeof all, cudaMemcpyHostToDevice); // error: its destination
  else
    cudaMemcpy(all, device, sizeof *all, cudaMemcpyDeviceToHost); // quiet: holds
}
