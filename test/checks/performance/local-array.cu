// Every expectation here agrees with the stack frame that ptxas reports; frames.test checks that.
// RUN: %verify --checks=cuda-local-array %s
#define KERNEL(name, T)                                                                            \
  extern "C" __global__ void name(T *out, const T *in, const int *index, int n)
#define FILL(a, count, from)                                                                       \
  for (int i = 0; i < count; ++i)                                                                  \
  a[i] = in[threadIdx.x * count + i + from]

KERNEL(histogram, float) {
  float bins[32] = {}; // advice: 'bins' will live in local memory: 128 bytes a thread
  for (int i = 0; i < n; ++i)
    bins[index[i]] += 1; // note: the index of 'bins[index[i]]'
  for (int i = 0; i < 32; ++i)
    out[i] = bins[i];
}
KERNEL(boundFromLaunch, float) {
  float a[64]; // advice: 256 bytes
  for (int i = 0; i < n; ++i)
    a[i] = in[i];
  for (int i = 0; i < n; ++i)
    out[i] = a[n - 1 - i];
}
void launchWithConstant(float *p) { boundFromLaunch<<<1, 32>>>(p, p, nullptr, 8); }
KERNEL(notUnrolled, float) {
  float a[32]; // advice: 128 bytes
#pragma unroll 1
  FILL(a, 32, 0);
#pragma unroll 1
  for (int i = 0; i < 32; ++i)
    out[i] = a[31 - i];
}
KERNEL(doubles, double) {
  double a[8]; // advice: 64 bytes
  FILL(a, 8, 0);
  *out = a[*index];
}
KERNEL(manyLookups, float) {
  float a[32]; // advice: 128 bytes
  FILL(a, 32, 0);
  for (int i = 0; i < 4; ++i)
    out[i] = a[index[threadIdx.x + i]];
}
__device__ __noinline__ float sum(const float *a, int n) { return a[0] + a[n]; }
KERNEL(outOfLine, float) {
  float a[8]; // advice: 32 bytes
  FILL(a, 8, 0);
  *out = sum(a, n); // note: 'sum', which is not inlined
}
KERNEL(tooLarge, float) {
  float a[1024]; // advice: 4096 bytes // note: 255 registers
  FILL(a, 1024, 0);
  for (int i = 0; i < 1024; ++i)
    *out = *out * a[i] + a[1023 - i];
}

KERNEL(tile, float) {
  float a[8][8] = {}; // quiet: unknown nothing makes the compiler
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < 8; ++i)
      for (int j = 0; j < 8; ++j)
        a[i][j] += in[k * 8 + i] * in[threadIdx.x + k + j];
  for (int i = 0; i < 64; ++i)
    out[i] = a[i / 8][i % 8];
}
KERNEL(oneLookup, float) {
  float a[16]; // quiet: unknown nothing makes the compiler
  FILL(a, 16, 0);
  *out = a[*index];
}
KERNEL(sameLookupEachTurn, float) {
  for (int k = 0; k < n; ++k) {
    float a[8]; // quiet: unknown nothing makes the compiler
    FILL(a, 8, k);
    out[k] = a[threadIdx.x % 8];
  }
}
KERNEL(refilledEachTurn, float) {
  float a[8]; // quiet: unknown nothing makes the compiler
  for (int k = threadIdx.x; k < n; k += blockDim.x) {
    FILL(a, 8, k);
    out[k] = a[index[k]];
  }
}
KERNEL(cappedLoop, float) {
  float a[32]; // quiet: unknown nothing makes the compiler
  FILL(a, 32, 0);
#pragma unroll
  for (int i = 0; i < min(n, 32); ++i)
    out[i] = a[i];
}
KERNEL(mostlyUnused, float) {
  float a[1024]; // quiet: unknown nothing makes the compiler
  a[0] = in[0];
  a[1023] = in[1];
  *out = a[0] * a[1023];
}
struct Fragment {
  static const int count = 8;
  float x[count];
};
KERNEL(boundIsStaticMember, float) {
  Fragment a[4] = {}; // quiet: unknown nothing makes the compiler
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < 4; ++i)
      for (int j = 0; j < a[i].count; ++j)
        a[i].x[j] += in[k + i + j];
  for (int i = 0; i < 32; ++i)
    out[i] = a[i / 8].x[i % 8];
}
KERNEL(neverRead, float) {
  float a[16]; // quiet: unknown not seen to be read
  for (int i = 0; i < n; ++i)
    a[index[i]] = in[i];
}

__global__ void togglesTwice(float *out, int n) {
  float stages[2][40] = {}; // quiet: unknown nothing makes the compiler
  int stage = 0;
  for (int step = 0; step < n; ++step) {
    stage ^= 1;
    stages[stage][0] += out[step];
    stage ^= 1;
    stages[stage][1] += out[step];
  }
  out[0] = stages[0][1] + stages[1][0];
}

struct Counted {
  enum { count = 8 };
  float x[count];
};
__global__ void boundThroughElement(float *out) {
  Counted parts[4] = {}; // quiet: unknown nothing makes the compiler
#pragma unroll
  for (int i = 0; i < 4; ++i)
#pragma unroll
    for (int t = 0; t < parts[i].count; ++t)
      out[i * 8 + t] = parts[i].x[t] += out[t];
}

__device__ void order(short &low, short &high) {
  const bool swaps = low > high;
  const short least = swaps ? high : low;
  high = swaps ? low : high;
  low = least;
}
__global__ void sortsPairs(short *data) {
  short values[8]; // quiet: unknown nothing makes the compiler
  for (int i = 0; i < 8; ++i)
    values[i] = data[i];
  for (int i = 0; i < 4; ++i)
    order(values[i], values[i + 4]);
  for (int i = 0; i < 8; ++i)
    data[i] = values[i];
}
