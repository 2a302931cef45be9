// A library on a system path.
#pragma GCC system_header

namespace vendor {

struct Stream {
  cudaStream_t handle;
  void synchronize() const { cudaStreamSynchronize(handle); }
  void drain() const;
  cudaStream_t get() const;
  int number() const { return 1; }
};

class Hidden {
  void *state;

public:
  operator cudaStream_t() const;
  void finish();
};

struct ScopedWait {
  ~ScopedWait() { cudaDeviceSynchronize(); }
};

void waitFor(cudaEvent_t);
void flush();
int version(int);

inline void waitForAll(int devices) {
  for (int device = 0; device < devices; ++device)
    cudaDeviceSynchronize();
}

inline int triangle(int side) {
  int sum = 0;
  for (int row = 0; row < side; ++row)
    sum += row;
  return sum;
}

inline int blocksFor(int count, int unit) { return (count + unit - 1) / unit; }

struct Counts {
  int *first;
};
void measure(int &count);
void measure(Counts counts);
void look(const int &count);

__device__ inline void namedBarrier(int name, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(name), "r"(threads) : "memory");
}
__device__ inline void blockBarrier() { __syncthreads(); }
__device__ inline int rounds(int count) {
  for (int round = 0; round < count; ++round)
    __syncthreads();
  return count;
}
__device__ inline int spin(int count) {
  while (count % 2 == 0)
    count /= 2;
  return count;
}
__device__ int blockSum(int value, int *scratch);
__device__ inline void overrun() {
  __shared__ int few[2];
  few[threadIdx.x] = 0;
}

} // namespace vendor

inline void vendorWait() { cudaDeviceSynchronize(); }
extern "C" int vendorSync(cudaStream_t);
