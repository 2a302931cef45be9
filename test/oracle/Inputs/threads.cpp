// Runs generated kernels a thread at a time, and prints each line that races or leaves its buffer.
// No thread's way depends on what others write, so counting its barriers gives the order.
#include "threads.h"

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <map>
#include <set>
#include <tuple>
#include <vector>

using Runner = void(const int *, int, int);
extern Runner *const runners[];

Index threadIdx, blockIdx, blockDim, gridDim;

namespace {

struct Touch {
  int line;
  Kind kind;
  unsigned block, thread, barriers, warpBarriers;

  bool operator<(const Touch &other) const {
    return std::tie(line, block, thread, barriers, warpBarriers) <
           std::tie(other.line, other.block, other.thread, other.barriers, other.warpBarriers);
  }
};

constexpr unsigned warpSize = 32;
/// Of one line at one place; a race shows long before.
constexpr size_t mostTouches = 48;

Touch now;
/// By the block for shared memory, or else -1, and the index.
std::map<std::pair<int, long long>, std::map<int, std::set<Touch>>> places;
std::set<std::pair<const char *, int>> faults, faultsOfRun;
sigjmp_buf undefinedBehaviour;

bool race(const Touch &one, const Touch &other) {
  if (one.kind == other.kind && one.kind != Kind::Write)
    return false;
  const bool isOneWarp = one.thread / warpSize == other.thread / warpSize;
  return one.block != other.block ||
         (one.thread != other.thread && one.barriers == other.barriers &&
          (!isOneWarp || one.warpBarriers == other.warpBarriers));
}

void runOnce(Runner *runner, const int *table, int n, int m) {
  places.clear();
  faultsOfRun.clear();
  // The sanitizer traps on overflow, and such a run says nothing.
  if (sigsetjmp(undefinedBehaviour, 1) != 0)
    return;
  runner(table, n, m);
  faults.merge(faultsOfRun);
}

} // namespace

void __syncthreads() { ++now.barriers; }
void __syncwarp() { ++now.warpBarriers; }

void touch(int line, Buffer buffer, long long index, Kind kind) {
  if (index < 0 || index >= buffer.size)
    faultsOfRun.emplace("bounds", line);
  now.line = line;
  now.kind = kind;
  auto &lines = places[{buffer.isShared ? static_cast<int>(now.block) : -1, index}];
  for (const auto &[otherLine, touches] : lines)
    for (const Touch &other : touches)
      if (race(now, other))
        faultsOfRun.insert({{"races", line}, {"races", otherLine}});
  if (lines[line].size() < mostTouches)
    lines[line].insert(now);
}

void launch(Kernel *kernel, unsigned grid, Index block, Buffer out, const int *table, int n,
            int m) {
  gridDim = {grid, 1, 1};
  blockDim = block;
  for (blockIdx = {}; blockIdx.x < grid; ++blockIdx.x) {
    for (unsigned thread = 0; thread < block.x * block.y; ++thread) {
      threadIdx = {thread % block.x, thread / block.x, 0};
      now = {0, Kind::Read, blockIdx.x, thread, 0, 0};
      kernel(out, table, n, m);
    }
  }
}

int main() {
  for (const int signal : {SIGILL, SIGTRAP})
    std::signal(signal, [](int) { siglongjmp(undefinedBehaviour, 1); });
  constexpr int inputs[][2] = {{1, 1}, {5, 2}, {33, 9}, {64, 4}, {97, 3}, {130, 7}, {300, 8}};
  for (Runner *const *runner = runners; *runner != nullptr; ++runner) {
    for (const auto &[n, m] : inputs) {
      std::array<int, 64> table{};
      for (int index = 0; index < 64; ++index)
        table[index] = (index * m + n) % 11 - (m % 3);
      runOnce(*runner, table.data(), n, m);
    }
  }
  for (const auto &[question, line] : faults)
    std::printf("%s %d\n", question, line);
}
