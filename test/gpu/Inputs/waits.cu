// Tries which calls wait for a running kernel, and fails if one differs from docs/ordering.md.
#include <cstdio>
#include <vector>

__global__ void spin() {
  for (long long start = clock64(); clock64() - start < 200000000;) {
  }
}

int failures = 0;

template <class Call> void expect(const char *name, bool waits, cudaStream_t stream, Call call) {
  spin<<<1, 1, 0, stream>>>();
  const cudaError_t status = call();
  const bool waited = cudaStreamQuery(stream) == cudaSuccess;
  std::printf("%s: %s\n", name, waited ? "waits" : "does not wait");
  failures += status != cudaSuccess || waited != waits || cudaDeviceSynchronize() != cudaSuccess;
}

int main() {
  const size_t size = 1 << 20;
  std::vector<char> pageable(size);
  char *a, *b, *pinned, *pooled;
  cudaStream_t blocking, apart;
  cudaMalloc(&a, size);
  cudaMalloc(&b, size);
  cudaMallocHost(&pinned, size);
  cudaMallocAsync(&pooled, size, 0);
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaMemset(a, 0, size);
  cudaDeviceSynchronize();
  const auto copy = [&](void *to, void *from) { return [=] { return cudaMemcpy(to, from, size, cudaMemcpyDefault); }; };
  expect("copy to the host", true, blocking, copy(pageable.data(), a));
  expect("copy from pinned memory", true, blocking, copy(a, pinned));
  expect("copy from pageable memory", true, blocking, copy(a, pageable.data()));
  expect("copy within the device", false, blocking, copy(b, a));
  expect("copy beside a non-blocking stream", false, apart, copy(pageable.data(), a));
  expect("fill of device memory", false, blocking, [&] { return cudaMemset(a, 0, size); });
  expect("fill of pinned memory", true, blocking, [&] { return cudaMemset(pinned, 0, size); });
  expect("free of pool memory", false, apart, [&] { return cudaFree(pooled); });
  expect("free of device memory", true, apart, [&] { return cudaFree(b); });
  expect("free of pinned memory", true, apart, [&] { return cudaFreeHost(pinned); });
  return failures;
}
