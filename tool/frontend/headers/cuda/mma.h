// Warp-level matrix products.
#pragma once

#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
namespace precision {
struct tf32;
}
enum layout_t { mem_row_major, mem_col_major };

template <class T> struct __element {
  typedef T type;
};
template <> struct __element<precision::tf32> {
  typedef float type;
};

template <class Use, int M, int N, int K, class T, class Layout = void>
struct __align__(8) fragment {
  typedef typename __element<T>::type element_type, storage_element_type;
  // A lane holds a 32nd of the matrix, except that operands in half precision always take 16.
  enum {
    num_elements = __is_same(Use, accumulator) ? M * N / 32
                   : __is_same(T, __half)      ? 16
                                               : (__is_same(Use, matrix_a) ? M : N) * K / 32,
    num_storage_elements = num_elements
  };
  element_type x[num_elements];
};

template <class Fragment>
__device__ void fill_fragment(Fragment &, const typename Fragment::element_type &);
template <class Fragment, class T>
__device__ void load_matrix_sync(Fragment &, const T *, unsigned);
template <class Fragment, class T>
__device__ void load_matrix_sync(Fragment &, const T *, unsigned, layout_t);
template <class Fragment, class T>
__device__ void store_matrix_sync(T *, const Fragment &, unsigned, layout_t);
template <class D, class A, class B, class C>
__device__ void mma_sync(D &, const A &, const B &, const C &, bool saturates = false);
__device__ float __float_to_tf32(float);

} // namespace wmma
} // namespace nvcuda
