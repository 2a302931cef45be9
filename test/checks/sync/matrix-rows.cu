// RUN: %verify --checks=cuda-shared-race,cuda-out-of-bounds,cuda-uninitialized-shared %s
#define SHARED(pointer) unsigned(__cvta_generic_to_shared(pointer))
#define LOAD_ONE(to, row)                                                                          \
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(to) : "r"(SHARED(row)))
#define STORE_ONE(row, from)                                                                       \
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(SHARED(row)), "r"(from))

__global__ void readsTheOtherWarp(int4 *data, unsigned *out) {
  __shared__ int4 rows[64];
  rows[threadIdx.x] = data[threadIdx.x];
  LOAD_ONE(out[threadIdx.x], &rows[threadIdx.x ^ 32]); // error: while another writes
}
__global__ void waitsForTheOtherWarp(int4 *data, unsigned *out) {
  __shared__ int4 rows[64];
  rows[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  LOAD_ONE(out[threadIdx.x], &rows[threadIdx.x ^ 32]); // quiet
}
__global__ void readsItsOwnWarp(int4 *data, unsigned *out) {
  __shared__ int4 rows[64];
  rows[threadIdx.x] = data[threadIdx.x];
  LOAD_ONE(out[threadIdx.x], &rows[threadIdx.x ^ 7]); // quiet: unknown two threads meet
  rows[threadIdx.x] = data[0];
}
__global__ void laterLanesNameNoRow(unsigned *out) {
  __shared__ int4 rows[8];
  STORE_ONE(&rows[threadIdx.x], out[0]); // quiet
  LOAD_ONE(out[threadIdx.x + 1], &rows[threadIdx.x]); // quiet
}
__global__ void namesARowTooFar(unsigned *out) {
  __shared__ int4 rows[8];
  STORE_ONE(&rows[threadIdx.x + 1], out[0]); // error: past the end
}

void run(int4 *data, unsigned *out) {
  readsTheOtherWarp<<<1, 64>>>(data, out);
  waitsForTheOtherWarp<<<1, 64>>>(data, out);
  readsItsOwnWarp<<<1, 64>>>(data, out);
  laterLanesNameNoRow<<<1, 32>>>(out);
  namesARowTooFar<<<1, 32>>>(out);
}
