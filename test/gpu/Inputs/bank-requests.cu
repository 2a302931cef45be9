// Launches one warp for each line of its input, which names an instruction and 32 byte addresses in
// shared memory. The warp makes that one request; -1 is a lane that takes no part.
#include <cstdio>
#include <cstring>

enum Instruction { Load1, Load2, Load4, LoadTransposed, Store1, Store2, Store4, StoreTransposed,
                   Copy4, Copy8, Copy16, CopyPastCache, Instructions };
const char *const names[] = {"ldmatrix.x1", "ldmatrix.x2", "ldmatrix.x4", "ldmatrix.x4.trans",
                             "stmatrix.x1", "stmatrix.x2", "stmatrix.x4", "stmatrix.x4.trans",
                             "cp.async.ca.4", "cp.async.ca.8", "cp.async.ca.16", "cp.async.cg.16"};
struct Lanes {
  int bytes[32];
};
__device__ uint4 source[32];
__device__ unsigned sink[32];

#define MATRIX "matrix.sync.aligned.m8n8.shared.b16"
#define LOAD(shape) \
  asm volatile("ld" MATRIX shape ", [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(at))
#define STORE(shape, registers) asm volatile("st" MATRIX shape " [%0], " registers ";" ::"r"(at), "r"(a))
#define COPY(cache, size)                                                   \
  asm volatile("cp.async." cache ".shared.global [%0], [%1], " #size ";" :: \
               "r"(at), "l"((char *)source + threadIdx.x * size))

__global__ void request(int instruction, Lanes lanes) {
  __shared__ __align__(1024) char memory[16384];
  if (lanes.bytes[threadIdx.x] < 0)
    return;
  const unsigned at = __cvta_generic_to_shared(memory) + lanes.bytes[threadIdx.x];
  unsigned a = threadIdx.x, b = 0, c = 0, d = 0;
  switch (instruction) {
  case Load1: LOAD(".x1 {%0}"); break;
  case Load2: LOAD(".x2 {%0, %1}"); break;
  case Load4: LOAD(".x4 {%0, %1, %2, %3}"); break;
  case LoadTransposed: LOAD(".x4.trans {%0, %1, %2, %3}"); break;
  case Store1: STORE(".x1", "{%1}"); break;
  case Store2: STORE(".x2", "{%1, %1}"); break;
  case Store4: STORE(".x4", "{%1, %1, %1, %1}"); break;
  case StoreTransposed: STORE(".x4.trans", "{%1, %1, %1, %1}"); break;
  case Copy4: COPY("ca", 4); break;
  case Copy8: COPY("ca", 8); break;
  case Copy16: COPY("ca", 16); break;
  case CopyPastCache: COPY("cg", 16); break;
  }
  asm volatile("cp.async.wait_all;" ::: "memory");
  sink[threadIdx.x] = a + b + c + d;
}

int main() {
  char name[32];
  Lanes lanes;
  while (scanf("%31s", name) == 1) {
    for (int &byte : lanes.bytes)
      if (scanf("%d", &byte) != 1)
        return 1;
    for (int instruction = 0; instruction < Instructions; ++instruction)
      if (strcmp(name, names[instruction]) == 0)
        request<<<1, 32>>>(instruction, lanes);
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
