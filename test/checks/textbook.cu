// The first program of every tutorial gets its unchecked calls and launch, and nothing else.
// RUN: %verify %s
#include <cstdio>
#include <cstdlib>

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    c[i] = a[i] + b[i];
}

int main() {
  int n = 100000;
  size_t bytes = n * sizeof(float);
  float *a = (float *)malloc(bytes), *b = (float *)malloc(bytes), *c = (float *)malloc(bytes);
  for (int i = 0; i < n; ++i)
    a[i] = b[i] = i;
  float *da, *db, *dc;
  cudaMalloc(&da, bytes);                           // warning: 'cudaMalloc' is ignored
  cudaMalloc(&db, bytes);                           // warning: 'cudaMalloc' is ignored
  cudaMalloc(&dc, bytes);                           // warning: 'cudaMalloc' is ignored
  cudaMemcpy(da, a, bytes, cudaMemcpyHostToDevice); // warning: 'cudaMemcpy' is ignored
  cudaMemcpy(db, b, bytes, cudaMemcpyHostToDevice); // warning: 'cudaMemcpy' is ignored
  add<<<(n + 255) / 256, 256>>>(da, db, dc, n);     // warning: launch of 'add'
  cudaMemcpy(c, dc, bytes, cudaMemcpyDeviceToHost); // warning: 'cudaMemcpy' is ignored
  printf("%f\n", c[n - 1]);
  cudaFree(da); // warning: 'cudaFree' is ignored
  cudaFree(db); // warning: 'cudaFree' is ignored
  cudaFree(dc); // warning: 'cudaFree' is ignored
  free(a);
  free(b);
  free(c);
}
