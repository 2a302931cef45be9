// RUN: %verify --checks=cuda-invalid-launch,cuda-out-of-bounds %s
// RUN: %verify --no-toolkit --checks=cuda-invalid-launch,cuda-out-of-bounds %s
template <int value> __global__ void fill(float *out) { out[threadIdx.x] = value; }

__global__ void stage(float *out) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = out[threadIdx.x]; // quiet
}

void direct(float *out) {
  [&] { fill<1><<<1, 2048>>>(out); }(); // error: 2048
  [&] { fill<2><<<1, 1024>>>(out); }(); // quiet
  [&] { stage<<<1, 64, 256>>>(out); }();
}

template <int threads> void throughPointer(float *out, cudaStream_t stream) {
  [&] {
    auto kernel = &fill<threads>;
    kernel<<<1, threads, 0, stream>>>(out); // error: 4096
  }();
}
template void throughPointer<4096>(float *, cudaStream_t);
