// What nvcc accepts and Clang by itself does not. The findings show that the code was walked.
// RUN: %verify --checks=cuda-invalid-launch,cuda-bank-conflict,cuda-execution-space %s -- -arch=sm_90
// RUN: %verify --checks=cuda-invalid-launch,cuda-bank-conflict,cuda-execution-space --no-toolkit %s -- -arch=sm_90
// RUN: %if nvcc %{ nvcc -arch=sm_90 -w -cubin -o %t.cubin %s %}
#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 11
#error this needs nvcc
#endif

__managed__ int counter;
__global__ void k(int) {}

void spacedChevrons(int n, size_t m) {
  dim3 grid{n, m};
  k << <grid, 1 << 11 >> > (counter);      // error: is 2048
  k << < n >> 5, max(2048, 1) >> >(n);     // error: is 2048
}
template <class T> struct Stream;
template <class T> Stream<T> &operator<<(Stream<T> &, T);
template <class T> struct Stream {
  friend Stream &operator<< <T>(Stream &, T);
};

struct Tile {
  float value;
  __device__ Tile() : value(0) {}
  __device__ int stride() const;
  __host__ __device__ int one() const;
};
int Tile::stride() const { return 2; }
__device__ int Tile::one() const { return 1; }

int onHost();
__host__ __device__ int warnsOnly() { return onHost(); }

__global__ void __launch_bounds__(32) lax(float *out, unsigned *flag) {
  __shared__ Tile tiles[64];
  auto thread = threadIdx;
  register unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  asm volatile("st.global.u32 [%1], %0;" ::"r"(lane) "l"(flag) : "memory");
#pragma unroll
  const int stride = tiles[0].stride() * tiles[0].one();
  __stcs(out, tiles[thread.x * stride].value); // advice: takes 2 wavefronts
}

__global__ void braced() {}
cudaError_t launchBraced() {
  braced<<<{2, 2}, {16, 16, 1}>>>();
  return cudaGetLastError();
}
