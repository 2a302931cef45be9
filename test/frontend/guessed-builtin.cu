// RUN: %verify --no-toolkit %s
// The guessed instance is the first code that needs Clang's built-in memcpy.
struct Assigns {
  __device__ Assigns &operator=(const Assigns &) { return *this; }
};
template <class T> struct HasArray {
  Assigns first;
  T values[8];
};
template <class T> __global__ void copiesWhole(HasArray<T> *both) { both[0] = both[1]; }
