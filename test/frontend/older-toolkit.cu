// Calls that toolkit 13 dropped are read under any toolkit.
// RUN: %verify --checks=cuda-unchecked-call %s
// RUN: %verify --checks=cuda-unchecked-call --no-toolkit %s

void prefer(float *data, size_t bytes, int device) {
  cudaMemAdvise(data, bytes, cudaMemAdviseSetPreferredLocation, device); // warning: 'cudaMemAdvise'
  cudaMemPrefetchAsync(data, bytes, device); // warning: 'cudaMemPrefetchAsync'
}
