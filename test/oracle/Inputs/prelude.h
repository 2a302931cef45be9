// What generated programs share. The evaluator reads it as CUDA; with NATIVE it is plain C++.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#ifdef NATIVE
#define BOTH
#define __global__
#define __device__
struct Index {
  unsigned x, y, z;
};
extern Index threadIdx, blockIdx, blockDim, gridDim;
void show(int line, bool isInLoop, long long value);
#define SHOW(value) show(__LINE__, false, (value))
#define SHOW_EACH(value) show(__LINE__, true, (value))
#define ENTRY
#else
#define BOTH __host__ __device__
// A store to managed memory is an event that has its value, on the host and on the device.
__managed__ long long shown;
#define SHOW(value) shown = (value)
#define SHOW_EACH(value) shown = (value)
#define ENTRY (void)cudaDeviceSynchronize();
#endif

// Only the native build has the bodies of these.
void hiddenAdd(int *place, int amount);
int *hiddenSame(int *place);
bool hiddenTest(bool holds);
void hiddenThrow(int unlessEven);

struct Record {
  int x = 1;
  int y = x + 1;
  short small = 3;
  int row[3] = {4, 5, 6};

  BOTH int sum() const { return x + y + small; }
  BOTH int &larger() { return x < y ? y : x; }
  BOTH Record &add(int amount) {
    x += amount;
    return *this;
  }
};

struct Tables {
  int first[3];
  int second[3];
  int grid[2][2];
};

struct Link {
  int value;
  Link *next;
};

struct Bits {
  unsigned low : 3;
  int high : 5;
};

union Overlay {
  unsigned whole;
  unsigned short halves[2];
};

struct AddOnExit {
  int *place;
  int amount;
  BOTH ~AddOnExit() { *place += amount; }
};

struct Counted {
  int *count;
  explicit Counted(int *count) : count(count) { ++*count; }
  ~Counted() { *count += 10; }
};

struct Left {
  int left = 10;
  int atStart;
  BOTH Left() : atStart(kind()) {}
  BOTH virtual ~Left() {}
  BOTH virtual int kind() const { return 1; }
};
struct Right {
  int right = 20;
  BOTH virtual ~Right() {}
  BOTH virtual int get() const { return right; }
  BOTH virtual void set(int value) { right = value; }
};
struct Joined : Left, Right {
  int own = 30;
  BOTH int kind() const override { return 2; }
  BOTH int get() const override { return own + left; }
  BOTH void set(int value) override { own = value + 1; }
};

struct Root {
  int root;
  explicit Root(int root) : root(root) {}
};
struct Upper : virtual Root {
  int upper = 1;
  Upper() : Root(100) {}
  int rootOfUpper() const { return root; }
};
struct Lower : virtual Root {
  int lower = 2;
  Lower() : Root(200) {}
  void addToRoot(int amount) { root += amount; }
};
struct Diamond : Upper, Lower {
  explicit Diamond(int root) : Root(root) {}
};

struct Failure {
  int code;
};
struct Padding {
  int unused = 0;
};
struct WorseFailure : Padding, Failure {
  explicit WorseFailure(int code) : Failure{code} {}
};
