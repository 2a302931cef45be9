#include "signal.cuh"

int main() {
  const int frames = 1000;
  float *samples = makeSamples(frames);
  silence(samples, 2 * frames);
  amplify<<<(frames + 255) / 256, 256>>>(samples, 0.5f);
  cudaFree(samples);
}
