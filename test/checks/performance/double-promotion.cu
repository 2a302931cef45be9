// RUN: %verify --checks=cuda-double-promotion %s
#include "common.h"

__global__ void arithmetic(float *out, float x, double precise, int count) {
  out[0] = x * 0.1;           // advice: in double precision // note: '0.1' is a 'double'
  out[1] = x * 0.5 + 1.0;     // advice: in double precision
  out[2] *= 0.3;              // advice: in double precision
  out[3] = exp(x * 2.0);      // advice: in double precision
  out[4] = x * 0.5;           // quiet
  out[5] = x * 0.1f;          // quiet
  out[6] = 0.1 * 3.0;         // quiet
  out[7] = x * 0.1 * precise; // quiet
  out[8] = (double)x * 0.1;   // quiet
  out[9] = x * (float)0.1;    // quiet
  double kept = x * 0.1;      // quiet
  out[10] = kept;
}
float onHost(float x) { return x * 0.1 + cudaGetLastError(); } // quiet
