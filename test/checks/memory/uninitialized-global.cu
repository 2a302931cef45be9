// RUN: %verify --checks=cuda-uninitialized-global %s
#include "common.h"

__global__ void fill(float *out) { out[threadIdx.x] = 1; }
__global__ void twice(float *out, const float *in) {
  out[threadIdx.x] = 2 * in[threadIdx.x]; // error: reads the device memory of 'never'
}
__global__ void copy(float *out, const float *in) {
  out[threadIdx.x] = in[threadIdx.x]; // quiet
}
__global__ void sum(float *total, const float *in) {
  atomicAdd(total, in[threadIdx.x]); // error: accumulates into
}
__global__ void scaled(float *out, const float *in, float keep) {
  out[threadIdx.x] = in[threadIdx.x] + (keep != 0 ? keep * out[threadIdx.x] : 0); // quiet
}
__global__ void scratch(float *out, float *spare) {
  spare[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = spare[31 - threadIdx.x]; // quiet
}
void elsewhere(float *);

void inputs(float *out, const float *host) {
  float *never, *copied, *filled, *given;
  CHECK(cudaMalloc(&never, 128)); // note: it is allocated here
  CHECK(cudaMalloc(&copied, 128));
  CHECK(cudaMalloc(&filled, 128));
  CHECK(cudaMalloc(&given, 128));
  twice<<<1, 32>>>(out, never);
  CHECK(cudaMemcpy(copied, host, 128, cudaMemcpyHostToDevice));
  copy<<<1, 32>>>(out, copied); // quiet
  fill<<<1, 32>>>(filled);
  copy<<<1, 32>>>(out, filled); // quiet
  elsewhere(given);
  copy<<<1, 32>>>(out, given); // quiet
}

void outputs(float *in) {
  float *total, *fresh, *spare;
  CHECK(cudaMalloc(&total, 4));
  CHECK(cudaMalloc(&fresh, 128));
  CHECK(cudaMalloc(&spare, 128));
  sum<<<1, 32>>>(total, in);
  scaled<<<1, 32>>>(fresh, in, 0);
  scratch<<<1, 32>>>(in, spare);
}

static __constant__ float set[32];
__global__ void weigh(float *out) {
  out[threadIdx.x] = set[threadIdx.x];    // quiet
}
__global__ void timed(float *out, const float *in) {
  out[threadIdx.x] = in[threadIdx.x]; // quiet: unread-result
}

int main() {
  float host[32] = {}, *out, *from, *to, *lost;
  CHECK(cudaMalloc(&from, 128));
  CHECK(cudaMalloc(&to, 128));
  timed<<<1, 32>>>(to, from);
  CHECK(cudaMalloc(&out, 128));
  CHECK(cudaMemcpyToSymbol(set, host, 128));
  weigh<<<1, 32>>>(out);
  CHECK(cudaMemcpy(host, out, 128, cudaMemcpyDeviceToHost));
  CHECK(cudaMalloc(&lost, 128));
  CHECK(cudaMemcpy(host, lost, 128, cudaMemcpyDeviceToHost)); // error: 'cudaMemcpy' reads
  printf("%f", host[0]);
}

// The solver's values fail on these bits, which is no sign that the launch cannot happen.
__global__ void takeTicket(int *tickets, int *out) {
  if (gridDim.y > 1)
    out[0] = atomicAdd(tickets, 1); // advice: nothing has initialised
}
void underBitTricks(int *out, int rows) {
  int power = rows | (rows >> 1);
  power |= power >> 2;
  power |= power >> 4;
  power -= power >> 1;
  int *tickets;
  cudaMalloc(&tickets, sizeof(int));
  takeTicket<<<dim3(1, (power ^ rows) / 2048), 1>>>(tickets, out);
  cudaFree(tickets);
}
