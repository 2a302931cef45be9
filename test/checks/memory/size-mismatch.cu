// RUN: %verify --checks=cuda-size-mismatch %s
#include "common.h"
#include <typeinfo>
#include <vector>

constexpr auto up = cudaMemcpyHostToDevice;

void fixed(const float *unseen) {
  float host[100], *data = onDevice<float>(64);
  cudaMemcpy(data, host, sizeof host, up);          // error: writes past the end  // note: up to byte 400
  cudaMemcpy(data + 1, unseen, 256, up);            // error: writes past the end
  cudaMemset(data, 0, 64);                          // warning: a number of elements
  cudaMemcpy(data, unseen, sizeof(data), up);       // warning: 'sizeof' of the pointer
  cudaMemcpy(data, host, 64 * sizeof *data, up);    // quiet: holds
  cudaMemcpy(data, host, 10 * sizeof(float), up);   // quiet: holds
  cudaMemcpy2D(data, 64, host, 64, 64, 4, up);      // quiet: holds
  cudaMemcpy2D(data, 64, host, 64, 64, 5, up);      // error: writes past the end
}

void quarters(const float *host) {
  const int count = 4096, bytes = count * sizeof(float), parts = 4;
  float *data = onDevice<float>(count);
  for (int part = 0; part < parts; ++part)
    cudaMemcpy(data + part * count / parts, host, bytes / parts, up); // quiet: unknown the size of a buffer
}

void inputs(const double *host, int n, int m) {
  double *data = onDevice<double>(n);
  cudaMemcpy(data, host, (n + 1) * sizeof(double), up); // warning: writes past the end
  cudaMemcpy(data, host, n, up);                        // warning: a number of elements
  cudaMemcpy(data, host, n * sizeof(double), up);       // quiet: unknown the size of a buffer
  cudaMemset(data, 0, n * sizeof(double));              // quiet: holds
  cudaMemcpy(data, host, m * sizeof(double), up);       // quiet: unknown an input
  cudaMemcpy(data, host, n / 2 * sizeof(double), up);   // quiet: unknown an input
}

__device__ void (*callback)();
void pointers(float **table, float *entry) {
  void (*copy)();
  cudaMemcpyFromSymbol(&copy, callback, sizeof(copy)); // quiet: holds
  cudaMemcpy(table, &entry, sizeof(entry), up);        // quiet: unknown the size of a buffer
}

template <class T> void byType(const T *host) {
  T *data = onDevice<T>(1);
  if (typeid(T) == typeid(double))
    cudaMemcpy(data, host, sizeof(double), up); // quiet
}
template void byType(const float *);

void unseenBuffers(float *data, char *text, const std::vector<float> &host, int n, size_t bytes) {
  cudaMemcpy(data, host.data(), host.size(), up); // warning: a number of elements
  cudaMemset(data, 0, n * sizeof(float));         // quiet: unknown the size of a buffer
  cudaMemset(data, 0, n);                         // warning: a number of elements
  cudaMemset(text, 0, n);                         // quiet: unknown the size of a buffer
  cudaMemset(data, 0, bytes);                     // quiet: unknown the size of a buffer
}
