// What nvcc accepts in templates and Clang by itself does not.
// RUN: %verify --checks=cuda-out-of-bounds %s
// RUN: %verify --checks=cuda-out-of-bounds --no-toolkit %s
// RUN: %if nvcc %{ nvcc -w -cubin -o %t.cubin %s %}

template <class T> struct Index {
  template <int Step> __device__ static int scaled(int at) { return at * Step; }
  template <int Up, int Down> __device__ static int shifted(int at) { return at + Up - Down; }
  template <int Size> __device__ int wrapped(int at) const { return at % Size; }
  int x;
};
__device__ int both(bool first, bool second) { return first && second; }

#define SCALED(T, step, at) Index<T>::scaled<step>(at)

template <class T, int N> __global__ void withoutKeyword(Index<T> index) {
  __shared__ int tile[N];
  const int at = threadIdx.x;
  tile[Index<T>::scaled<N / 32>(at)] = 0;     // quiet
  tile[Index<T>::shifted<N, N>(at)] = 0;      // quiet
  tile[index.wrapped<N>(at + 1)] = 0;         // quiet
  tile[both(index.x < N, at > (N))] = 0;      // quiet
  tile[index.x < N >> (1)] = 0;               // quiet
  tile[SCALED(T, 2, at)] = 0;                 // error: past the end
}
void launchWithoutKeyword() { withoutKeyword<float, 32><<<1, 32>>>({}); }

template <class T> struct Cell {
  T value;
  __device__ Cell() : value(0) {}
};
template <class T, int N> __global__ void constructed(T *out) {
  __shared__ Cell<T> cells[N];
  cells[threadIdx.x].value = 1;        // quiet
  *out = cells[threadIdx.x + 1].value; // error: past the end
}
void launchConstructed(float *out, int *more) {
  constructed<int, 64><<<1, 32>>>(more);
  constructed<float, 32><<<1, 32>>>(out);
}
