// RUN: %verify --checks=cuda-memory-leak %s
#include "common.h"
#include <cuda.h>
#include <memory>
#include <stdexcept>
#include <vector>

void neverFreed() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // warning: device memory of 'p' is never freed
} // note: returns here
void everyKind(cudaStream_t stream) {
  float *a, *b, *c, *d;
  size_t pitch;
  CUdeviceptr e;
  CHECK(cudaMallocHost(&a, 4));             // warning: pinned memory
  CHECK(cudaMallocManaged(&b, 4));          // warning: managed memory
  CHECK(cudaMallocPitch(&c, &pitch, 4, 4)); // warning: device memory
  CHECK(cudaMallocAsync(&d, 4, stream));    // warning: stream-ordered memory
  cuMemAlloc(&e, 4);                        // warning: device memory
}
cudaError_t errorReturn() {
  float *p;
  TRY(cudaMalloc(&p, 4));   // warning: not freed on every path
  TRY(cudaMemset(p, 0, 4)); // note: suppose that 'cudaMemset' fails
  return cudaFree(p);       // note: does not reach this 'cudaFree'
}
void earlyReturn() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // warning: not freed on every path
  if (unknownNumber() < 0)
    return; // note: returns here
  CHECK(cudaFree(p));
}
void gotoSkipsFree() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // warning: not freed on every path
  if (cudaMemset(p, 0, 4) != cudaSuccess)
    goto done;
  CHECK(cudaFree(p));
done:
  std::puts("done");
}
void overwrittenInLoop(int count) {
  float *p = nullptr;
  for (int i = 0; i < count; ++i)
    CHECK(cudaMalloc(&p, 4)); // warning: overwritten
  CHECK(cudaFree(p));
}
void continueSkipsFree(const int *sizes, int count) {
  for (int i = 0; i < count; ++i) {
    float *p;
    CHECK(cudaMalloc(&p, 4)); // warning: not freed on every path
    if (sizes[i] == 0)
      continue; // note: the iteration ends here
    CHECK(cudaFree(p));
  }
}
void freedOnlyIfAsked(bool asked) {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // warning: not freed on every path
  if (asked)
    CHECK(cudaFree(p));
}
void tableNeverFreed(int count) {
  std::vector<float *> all(count);
  for (int i = 0; i < count; ++i)
    CHECK(cudaMalloc(&all[i], 4)); // warning: never freed
}
void poolSurvivesReset() {
  float *p;
  CHECK(cudaMallocAsync(&p, 4, 0)); // warning: never freed
  CHECK(cudaDeviceReset());
}
class ForgetsOne {
  float *a, *b;

public:
  ForgetsOne() {
    CHECK(cudaMalloc(&a, 4));
    CHECK(cudaMalloc(&b, 4)); // warning: memory of 'b' is never freed
  }
  ~ForgetsOne() { cudaFree(a); } // note: the destructor does not free it
};
class GrowsWithoutFreeing {
  float *p;

public:
  GrowsWithoutFreeing() { CHECK(cudaMalloc(&p, 4)); } // warning: overwritten
  void grow(int bytes) { CHECK(cudaMalloc(&p, bytes)); } // note: overwritten here
  ~GrowsWithoutFreeing() { cudaFree(p); }
};

float *returned() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // quiet: unknown returned
  return p;
}
void outParameter(float **out) { CHECK(cudaMalloc(out, 4)); } // quiet: unknown is kept or the program fails
float *global;
void keptInGlobal() { CHECK(cudaMalloc(&global, 4)); } // quiet: unknown it is kept
void keptInStatic() {
  static float *cache = onDevice<float>(1); // quiet
  static float *lazy;
  if (!lazy)
    CHECK(cudaMalloc(&lazy, 4)); // quiet: unknown is kept or the program fails
}
void givenAway() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // quiet: unknown handed to code out of sight
  unknownUse(p);
}
cudaError_t failedAllocation() {
  float *p;
  TRY(cudaMalloc(&p, 4)); // quiet: holds
  return cudaFree(p);
}
void sameFlag(bool staged) {
  float *p = nullptr;
  if (staged)
    CHECK(cudaMalloc(&p, 4)); // quiet: holds
  if (staged)
    CHECK(cudaFree(p));
}
void sameSize(int count) {
  float *p;
  if (count > 0)
    CHECK(cudaMalloc(&p, count)); // quiet: holds
  if (count >= 1 || count < -5)
    CHECK(cudaFree(p));
}
void unknownFlag() {
  float *p = nullptr;
  if (unknownNumber())
    CHECK(cudaMalloc(&p, 4)); // quiet: unknown may cover each path
  if (unknownNumber())
    CHECK(cudaFree(p));
}
void tableFreedInOtherLoop(int count) {
  float **all = new float *[count];
  for (int i = 0; i < count; ++i)
    CHECK(cudaMalloc(&all[i], 4)); // quiet: unknown lies in a table
  for (int i = count - 1; i >= 0; --i)
    CHECK(cudaFree(all[i]));
  delete[] all;
}
void pushedAndFreed(int count) {
  std::vector<float *> all;
  for (int i = 0; i < count; ++i) {
    float *p;
    CHECK(cudaMalloc(&p, 4)); // quiet: unknown lies in a table
    all.push_back(p);
  }
  for (float *p : all)
    CHECK(cudaFree(p));
}
void driverTable(int count) {
  CUdeviceptr all[64];
  for (int i = 0; i < count; ++i)
    cuMemAlloc(&all[i], 4); // quiet: unknown lies in a table
  for (int i = 0; i < count; ++i)
    cuMemFree(all[i]);
}
void swappedManyTimes(int steps) {
  float *a, *b;
  CHECK(cudaMalloc(&a, 4)); // quiet: holds
  CHECK(cudaMalloc(&b, 4)); // quiet: holds
  for (int i = 0; i < steps; ++i)
    std::swap(a, b);
  CHECK(cudaFree(a));
  CHECK(cudaFree(b));
}
void adopted() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // quiet: unknown handed to code
  std::unique_ptr<float, decltype(&cudaFree)> owner(p, cudaFree);
}
void uncaughtThrow(bool bad) {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // quiet: unknown is kept or the program fails
  if (bad)
    throw std::runtime_error("bad");
  CHECK(cudaFree(p));
}
void reset() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // quiet: holds
  CHECK(cudaDeviceReset());
}
struct Buffer {
  float *p;
  Buffer() { CHECK(cudaMalloc(&p, 4)); } // quiet: holds
  ~Buffer() { cudaFree(p); }
};
static Buffer makeBuffer() {
  Buffer made;
  return made;
}
void owners() {
  Buffer local = makeBuffer(), several[3];
  delete new Buffer;
  std::vector<Buffer> many(4);
  auto shared = std::make_shared<Buffer>();
}
class ClosedByHand {
  float *p = nullptr;

public:
  void open() { CHECK(cudaMalloc(&p, 4)); } // quiet: unknown is kept or the program fails
  void close() { CHECK(cudaFree(p)); }
  ~ClosedByHand() { std::puts("gone"); }
};
struct Base {
  virtual ~Base() {}
};
struct Derived : Base {
  float *p;
  Derived() { CHECK(cudaMalloc(&p, 4)); } // quiet: holds
  ~Derived() override { cudaFree(p); }
};
void virtualDestructor() {
  Base *object = new Derived;
  delete object;
}
struct Node {
  float *data;
};
void nestedInManagedMemory() {
  Node *node;
  CHECK(cudaMallocManaged(&node, sizeof(Node)));
  CHECK(cudaMallocManaged(&node->data, 4)); // quiet: holds
  CHECK(cudaFree(node->data));
  CHECK(cudaFree(node));
}
void retriedUntilItFits(size_t bytes) {
  float *p;
  while (cudaMalloc(&p, bytes) != cudaSuccess) // quiet: holds
    bytes /= 2;
  CHECK(cudaFree(p));
}
void backwardGoto(int tries) {
  float *p = nullptr;
again:
  CHECK(cudaFree(p));
  CHECK(cudaMalloc(&p, 4)); // quiet: unknown is kept or the program fails
  if (--tries > 0)
    goto again;
  CHECK(cudaFree(p));
}
void checksInManyBranches(int mode, int steps) {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // quiet: holds
  for (int round = 0; round < 12; ++round)
    for (int i = 0; i < steps; ++i)
      switch (mode) {
      case 0: CHECK(cudaMemset(p, 0, 1)); break;
      case 1: CHECK(cudaMemset(p, 1, 1)); CHECK(cudaDeviceSynchronize()); break;
      case 2: assert(unknownNumber() > round); break;
      default: std::exit(1);
      }
  CHECK(cudaFree(p));
}
void crashesBeforeItReturns() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // quiet: unknown is kept or the program fails
  FILE *log = std::fopen("log", "w");
  if (log == nullptr) {
    std::fputs("no log", log);
    return;
  }
  CHECK(cudaFree(p));
}
void complainsAndReturns() {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // warning: not freed on every path
  if (std::fopen("log", "w") == nullptr) {
    std::fputs("no log", stderr);
    std::fflush(nullptr);
    return;
  }
  CHECK(cudaFree(p));
}

int main(int argc, char **) {
  float *p;
  CHECK(cudaMalloc(&p, 4)); // quiet: early-exit
  if (argc > 2)
    return 1;
  if (argc > 1)
    std::exit(0);
  CHECK(cudaFree(p));
}

bool verified(const float *expected, const float *results, int count) {
  float *scratch;
  CHECK(cudaMalloc(&scratch, 4)); // warning: not freed on every path
  for (int i = 0; i < count; ++i)
    if (results[i] != expected[i])
      return false;
  CHECK(cudaFree(scratch));
  return true;
}

bool verifiedAndFreed(const float *expected, const float *results, int count) {
  float *scratch;
  CHECK(cudaMalloc(&scratch, 4)); // quiet
  for (int i = 0; i < count; ++i) {
    if (results[i] != expected[i]) {
      CHECK(cudaFree(scratch));
      return false;
    }
  }
  CHECK(cudaFree(scratch));
  return true;
}

struct BestFit {
  ~BestFit() {}
  void *take(size_t size) {
    size_t best = 1 << 30;
    for (Entry &entry : kept)
      if (entry.size >= size && entry.size - size < best && (best = entry.size - size) == 0)
        return entry.buffer;
    void *fresh;
    CHECK(cudaMalloc(&fresh, size)); // quiet
    return fresh;
  }
  struct Entry {
    void *buffer = nullptr;
    size_t size = 0;
  } kept[256];
};

class Thermostat {
public:
  Thermostat(int kind, int count) : kind(kind) {
    cudaMalloc(&states, count); // advice: is not freed on every path
  }
  ~Thermostat() {
    if (kind == 3)
      cudaFree(states);
  }

private:
  int kind;
  void *states;
};

bool fitsInMemory(size_t bytes) {
  void *trial = nullptr;
  cudaGetLastError();
  cudaMalloc(&trial, bytes); // quiet
  if (cudaGetLastError() != cudaSuccess)
    return false;
  return cudaFree(trial) == cudaSuccess;
}
bool fitsUnlessEarlierFailed(size_t bytes) {
  void *trial = nullptr;
  cudaMalloc(&trial, bytes); // quiet
  if (cudaGetLastError() != cudaSuccess)
    return false;
  return cudaFree(trial) == cudaSuccess;
}

bool wantsToKeep();
void keptIfWanted(float **kept) {
  float *fresh;
  CHECK(cudaMalloc(&fresh, 4)); // quiet
  if (wantsToKeep())
    *kept = fresh;
}

struct Results {
  float *values, *errors;
};
static void openResults(Results &results) {
  cudaMalloc(&results.values, 64);
  cudaMalloc(&results.errors, 64); // warning: is never freed
}
static void closeResults(Results &results) {
  cudaFree(results.values); // note: buffers allocated with it are freed here
}
void forgetfulCleanUp() {
  Results results;
  openResults(results);
  closeResults(results);
}

void retriesWithLess(size_t bytes) {
  float *data;
  cudaMalloc(&data, bytes); // quiet
  while (cudaGetLastError() != cudaSuccess) {
    bytes /= 2;
    if (bytes == 0)
      return;
    cudaMalloc(&data, bytes);
  }
  cudaFree(data);
}

void checksTwoAtOnce(size_t bytes) {
  float *first, *second;
  cudaMalloc(&first, bytes); // warning: is not freed on every path
  cudaMalloc(&second, bytes);
  if (cudaGetLastError() != cudaSuccess)
    return;
  cudaFree(first);
  cudaFree(second);
}

void halveUntilBothFit(size_t bytes) {
  float *in, *out;
  cudaError_t first = cudaMallocHost(&in, bytes), second = cudaMallocHost(&out, bytes); // quiet
  while (first != cudaSuccess || second != cudaSuccess) {
    if (first == cudaSuccess)
      cudaFreeHost(in);
    if (second == cudaSuccess)
      cudaFreeHost(out);
    if ((bytes /= 2) == 0)
      return;
    first = cudaMallocHost(&in, bytes);   // quiet
    second = cudaMallocHost(&out, bytes); // quiet
  }
  cudaFreeHost(in);
  cudaFreeHost(out);
}
void forgetsTheFirstLevel(int levels) {
  float *current, *next;
  cudaMalloc(&current, 128); // warning: is lost when its pointer is overwritten
  for (int level = 0; level < levels; ++level) {
    cudaMalloc(&next, 128); // quiet
    if (level > 0)
      cudaFree(current);
    current = next;
  }
  cudaFree(current);
}
