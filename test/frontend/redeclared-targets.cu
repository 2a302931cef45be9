// nvcc gives a function the `__host__` and `__device__` of all its declarations together.
// RUN: %verify --checks=cuda-out-of-bounds,cuda-execution-space %s
// RUN: %verify --checks=cuda-out-of-bounds,cuda-execution-space --no-toolkit %s
// RUN: %if nvcc %{ nvcc -w -cubin -o %t.cubin %s %}

namespace math {
template <class T> __host__ __device__ T twice(T value);
template <class T> inline T twice(T value) { return 2 * value; }
} // namespace math

__device__ int next(int value);
int next(int value) { return value + 1; }

int previous(int value);
__host__ __device__ int previous(int value) { return value - 1; }

__host__ __device__ constexpr int same(int value);
constexpr int same(int value) { return value; }

__global__ void __launch_bounds__(32) k() {
  __shared__ int first[32], second[32], third[32];
  const int at = threadIdx.x;
  first[math::twice(at / 2)] = 0;   // quiet
  first[previous(next(at))] = 0;    // quiet
  first[same(at)] = 0;              // quiet
  second[math::twice(at)] = 0;      // error: past the end
  third[next(at)] = 0;              // error: past the end
}
int launch() {
  k<<<1, 32>>>();
  return previous(math::twice(1)); // quiet
}
