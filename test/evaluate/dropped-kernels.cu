// A kernel counts as analysed only if all of its body was walked.
// RUN: warplint %s 2>&1 | FileCheck %s
// CHECK: 2 of 6 kernels analysed

__global__ void whole(int *out) { out[threadIdx.x] = 0; }

__global__ void unknownParameter(Missing *out) { out[threadIdx.x] = 0; }

__global__ void unknownStatement(int *out) {
  for (Missing index : missing())
    out[index] = 0;
}

template <class T> __global__ void neverInstantiated(typename T::Element *out) { *out = 0; }
template <class T> __global__ void badInstance(T *out) { out->clear(); }
template <class T> __global__ void goodInstance(T *out) { out[threadIdx.x] = 0; }

void launch(int *out) {
  badInstance<<<1, 1>>>(out);
  goodInstance<<<1, 32>>>(out);
}
