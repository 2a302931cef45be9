// RUN: %verify --checks=cuda-uncoalesced-access %s
#include "common.h"

struct Pair {
  float x, y;
};
struct Particle {
  float position[3], velocity[3], mass, charge;
};

__global__ void patterns(float *a, float *b, float *c, float *d, const int *places, Pair *pairs,
                         Particle *some, Particle *whole, int n, int step) {
  int i = INDEX(x);
  a[i * 32] = 0;         // advice: takes 32 sectors a warp where 4 would do
  a[i * 32 + 1] = 0;     // note: has the same stride
  b[i + 1] = b[0];       // quiet: holds
  b[places[i]] = 0;      // quiet: unknown lanes' addresses
  c[i * step] = 0;       // quiet: unknown its stride is an input
  pairs[i].x = 0;        // quiet: whole-record
  pairs[i].y = 0;        // quiet: whole-record
  some[i].mass = 0;      // advice: takes 32 sectors
  whole[i] = Particle{}; // quiet: whole-record
  for (int k = 0; k < n; ++k)
    d[i * n + k] = 0; // advice: takes 32 sectors
}

void run(float *a, int *places, Pair *pairs, Particle *particles, int n, int step) {
  patterns<<<2, 64>>>(a, a, a, a, places, pairs, particles, particles, n, step);
}
