// RUN: %verify --checks=cuda-memory-leak,cuda-double-free %s
#include "common.h"

// The constructor calls allocate() and the destructor release(), so the class's users do not.
struct Buffer {
  int *data;
  Buffer() { allocate(); }
  ~Buffer() { release(); }
  void allocate() { CHECK(cudaMalloc(&data, 64)); } // quiet
  void release() { CHECK(cudaFree(data)); } // quiet
};

struct Delegating {
  int *data;
  Delegating() : Delegating(64) {}
  Delegating(int bytes) { setUp(bytes); }
  ~Delegating() { cudaFree(data); }
  void setUp(int bytes) { allocate(bytes); }
  void allocate(int bytes) { CHECK(cudaMalloc(&data, bytes)); } // quiet
};

struct Growing {
  int *data;
  Growing() { CHECK(cudaMalloc(&data, 64)); } // warning: data
  ~Growing() { cudaFree(data); }
  void grow() { CHECK(cudaMalloc(&data, 128)); }
};

struct Solver {
  virtual ~Solver() = default;
};
struct DeviceSolver : Solver {
  float *state = nullptr;
  DeviceSolver() { CHECK(cudaMalloc(&state, 64)); } // quiet
  ~DeviceSolver() override { cudaFree(state); }
};
// Its users call finish(), which frees through a virtual destructor.
struct Driver {
  Solver *solver = nullptr;
  ~Driver() {}
  void start() { solver = new DeviceSolver; }
  void finish() {
    delete solver;
    solver = nullptr;
  }
};
