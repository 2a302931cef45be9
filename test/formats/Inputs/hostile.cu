// Text from the source must stay text in every format.
__global__ void transpose(float *data) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = threadIdx.x; // <img src=x onerror="document.title='run'">
  __syncthreads();
  data[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // </div><script>document.title='run'</script>
}
__global__ void scale(float *out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  /* 😀 ESCAPE[2J */ out[i /* {0} %0A::error::<b> ESCAPE[31m */] = 0;
}
cudaError_t run(float *data, int count) {
  transpose<<<1, dim3(32, 32)>>>(data);
  scale<<<(count + 255) / 256, 256>>>(data, count);
  return cudaGetLastError();
}
