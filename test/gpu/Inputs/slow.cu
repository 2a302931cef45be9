// It waits for some 20 seconds, so a shorter time limit must end it.
__global__ void waits(float *out) {
  for (long long start = clock64(); clock64() - start < 40000000000;) {
  }
  out[threadIdx.x + 1] = 1; // probe: skipped: the replay ran longer than the limit of 5 seconds
}

void run() {
  float *out;
  cudaMalloc(&out, 32 * sizeof(float));
  waits<<<1, 32>>>(out);
}
