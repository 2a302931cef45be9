// nvcc includes neither cuda.h nor stdint.h, so a program may declare their names.
// RUN: %verify --checks=cuda-invalid-launch %s
// RUN: %verify --checks=cuda-invalid-launch --no-toolkit %s
// RUN: %if nvcc %{ nvcc -w -cubin -o %t.cubin -DSTRICT %s %}
#if !__CUDACC__ || defined(CUDA_VERSION)
#error this is not what nvcc defines
#endif

typedef unsigned long long uint64_t;
typedef struct {
  uint64_t words[16];
} CUtensorMap;
enum CUresult { CUDA_SUCCESS };

__global__ void k(CUtensorMap map, uint64_t *out) { *out = map.words[0]; }
void launch(uint64_t *out) {
  k<<<1, 8 * sizeof(CUtensorMap)>>>({}, out);  // quiet: holds
  k<<<1, 16 * sizeof(CUtensorMap)>>>({}, out); // error: is 2048
}

// Other platforms' standard headers bring these along.
#ifndef STRICT
void withoutInclude(uint64_t *out) {
  const uint32_t most = INT16_MAX;
  k<<<1, uint8_t(most)>>>({}, out); // quiet: holds
  k<<<1, most>>>({}, out);          // error: is 32767
}
#endif
