// RUN: %verify --checks=cuda-uninitialized-shared,cuda-shared-race,cuda-global-race %s
#define RELAXED __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE

__global__ void results(int *in, int *out) {
  __shared__ int loaded, exchanged, stored, unset;
  if (threadIdx.x == 0) {
    int one = 1;
    __nv_atomic_load(in, &loaded, RELAXED);
    __nv_atomic_exchange(in + 64, &one, &exchanged, RELAXED);
    __nv_atomic_store(&stored, &one, RELAXED);
    __nv_atomic_load_n(&unset, RELAXED); // error: before any thread has written it
  }
  __syncthreads();
  out[threadIdx.x] = loaded + exchanged + stored; // quiet
}

__global__ void loadsOnlyRead(int *in, int *out) {
  __shared__ int value;
  if (threadIdx.x == 0)
    value = 1;
  __syncthreads();
  out[threadIdx.x] = __nv_atomic_load_n(&value, RELAXED) + value; // quiet
}

__global__ void expectedIsWritten(int *lock) {
  __shared__ int expected[64];
  expected[threadIdx.x] = 0;
  __syncthreads();
  __nv_atomic_compare_exchange_n(lock, &expected[threadIdx.x], 1, false, 0, RELAXED); // quiet
  __syncthreads();
  __nv_atomic_compare_exchange_n(lock, expected, 1, false, 0, RELAXED); // error: expected
}

__global__ void scopes(unsigned *wide, unsigned *narrow) {
  __nv_atomic_or(wide, 1U, RELAXED);                                        // quiet
  __nv_atomic_fetch_add(wide, 1U, __NV_ATOMIC_RELAXED);                     // quiet
  __nv_atomic_add(narrow, 1U, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK); // error: block
}

void launch(int *in, int *out, unsigned *wide, unsigned *narrow) {
  results<<<1, 64>>>(in, out);
  loadsOnlyRead<<<1, 64>>>(in, out);
  expectedIsWritten<<<1, 64>>>(in);
  scopes<<<4, 64>>>(wide, narrow);
}
