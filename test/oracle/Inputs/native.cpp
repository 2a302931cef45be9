// Runs a batch of generated programs, and prints the values that each line shows.
#include "prelude.h"

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <set>

struct Program {
  const char *name;
  void (*run)(int, int);
  bool isKernel;
};
extern const Program programs[];

Index threadIdx, blockIdx, blockDim{8, 2, 1}, gridDim{3, 1, 1};

namespace {

std::map<std::pair<int, bool>, std::set<long long>> shown;
sigjmp_buf undefinedBehaviour;

void runOnce(const Program &program, int a, int b) {
  shown.clear();
  // The sanitizer traps on overflow, and such a run says nothing.
  if (sigsetjmp(undefinedBehaviour, 1) != 0)
    return;
  try {
    program.run(a, b);
  } catch (...) {
  }
  std::printf("run %s %d %d %u %u %u\n", program.name, a, b, blockIdx.x, threadIdx.x, threadIdx.y);
  for (const auto &[place, values] : shown) {
    std::printf("%s %d", place.second ? "each" : "once", place.first);
    for (const long long value : values)
      std::printf(" %lld", value);
    std::printf("\n");
  }
}

} // namespace

void show(int line, bool isInLoop, long long value) { shown[{line, isInLoop}].insert(value); }
void hiddenAdd(int *place, int amount) { *place += amount; }
int *hiddenSame(int *place) { return place; }
bool hiddenTest(bool holds) { return holds; }
void hiddenThrow(int unlessEven) {
  if (unlessEven % 2 != 0)
    throw Failure{unlessEven};
}

int main() {
  for (const int signal : {SIGILL, SIGTRAP})
    std::signal(signal, [](int) { siglongjmp(undefinedBehaviour, 1); });
  constexpr int inputs[][2] = {{0, 1}, {3, -4}, {-7, 20}, {37, 6}};
  for (const Program *program = programs; program->name != nullptr; ++program) {
    unsigned turn = 0;
    for (const auto &[a, b] : inputs) {
      for (unsigned thread = 0; thread < (program->isKernel ? 2U : 1U); ++thread, ++turn) {
        blockIdx = {turn % 3, 0, 0};
        threadIdx = {turn * 5 % 8, turn / 4, 0};
        runOnce(*program, a, b);
      }
    }
  }
}
