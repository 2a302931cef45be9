// What nvcc gives every file and Clang does not. Included after the runtime's declarations.
#pragma once

#include <assert.h>
#include <math.h>
#include <time.h>
#ifdef __CUDACC_EXTENDED_LAMBDA__
#include <functional>
#endif

#undef __CUDACC__
#define __CUDACC__ 1

// Host functions do not see the macro. One that was defined for the device may still name it there.
enum { __warplint_architecture = __CUDA_ARCH__ };
#pragma push_macro("__CUDA_ARCH__")
#undef __CUDA_ARCH__
enum { __CUDA_ARCH__ = __warplint_architecture };
#pragma pop_macro("__CUDA_ARCH__")

#undef __managed__
#define __managed__ __attribute__((device, annotate("warplint.managed")))

#define _CG_CLUSTER_INTRINSICS_AVAILABLE
// Code that uses clusters is built for a GPU that has them, whichever one is assumed here.
#define _CG_HAS_CLUSTER_GROUP

// What Dialect.cpp writes before a braced grid or block.
using $ = dim3;

#include "warplint_assumed.h"
#include "warplint_retired.h"

// The toolkit's min and max are for the host too. A template yields to a project's own overloads.
#define WARPLINT_HOST_EXTREMUM(name, Result)                                                       \
  template <class A, class B, class... None>                                                       \
  __host__ __warplint::IfNumbers<A, B, Result> name(A, B, None...);
namespace __warplint {
template <bool, class Result> struct Enable {};
template <class Result> struct Enable<true, Result> {
  typedef Result type;
};
template <class A, class B, class Result>
using IfNumbers = typename Enable<!__is_class(A) && !__is_class(B), Result>::type;
template <class T> struct Same {
  typedef T type;
};
} // namespace __warplint
WARPLINT_HOST_EXTREMUM(min, decltype(A() + B()))
WARPLINT_HOST_EXTREMUM(max, decltype(A() + B()))
WARPLINT_HOST_EXTREMUM(umin, unsigned)
WARPLINT_HOST_EXTREMUM(umax, unsigned)
WARPLINT_HOST_EXTREMUM(llmin, long long)
WARPLINT_HOST_EXTREMUM(llmax, long long)
WARPLINT_HOST_EXTREMUM(ullmin, unsigned long long)
WARPLINT_HOST_EXTREMUM(ullmax, unsigned long long)
#undef WARPLINT_HOST_EXTREMUM

#define WARPLINT_HINTED_LOAD(name) template <class T> __device__ T name(const T *);
WARPLINT_HINTED_LOAD(__ldg)
WARPLINT_HINTED_LOAD(__ldca)
WARPLINT_HINTED_LOAD(__ldcg)
WARPLINT_HINTED_LOAD(__ldcs)
WARPLINT_HINTED_LOAD(__ldcv)
WARPLINT_HINTED_LOAD(__ldlu)
#undef WARPLINT_HINTED_LOAD

#define WARPLINT_HINTED_STORE(name)                                                                \
  template <class T> __device__ void name(T *, typename __warplint::Same<T>::type);
WARPLINT_HINTED_STORE(__stcg)
WARPLINT_HINTED_STORE(__stcs)
WARPLINT_HINTED_STORE(__stwb)
WARPLINT_HINTED_STORE(__stwt)
#undef WARPLINT_HINTED_STORE

// Lambdas that nvcc wraps are plain lambdas to Clang.
#define __nv_is_extended_device_lambda_closure_type(type) __is_class(type)
#define __nv_is_extended_host_device_lambda_closure_type(type) __is_class(type)
#define __nv_is_extended_device_lambda_with_preserved_return_type(type) false

enum __nv_atomic_order {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum __nv_thread_scope {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define WARPLINT_ATOMIC(Result, name)                                                              \
  template <class T, class... More> __device__ Result __nv_atomic_##name(T *, More...);
#define WARPLINT_ATOMIC_UPDATE(name)                                                               \
  WARPLINT_ATOMIC(void, name) WARPLINT_ATOMIC(__remove_cv(T), fetch_##name)
WARPLINT_ATOMIC_UPDATE(add)
WARPLINT_ATOMIC_UPDATE(sub)
WARPLINT_ATOMIC_UPDATE(min)
WARPLINT_ATOMIC_UPDATE(max)
WARPLINT_ATOMIC_UPDATE(and)
WARPLINT_ATOMIC_UPDATE(or)
WARPLINT_ATOMIC_UPDATE(xor)
WARPLINT_ATOMIC(void, load)
WARPLINT_ATOMIC(__remove_cv(T), load_n)
WARPLINT_ATOMIC(void, store)
WARPLINT_ATOMIC(void, store_n)
WARPLINT_ATOMIC(void, exchange)
WARPLINT_ATOMIC(__remove_cv(T), exchange_n)
WARPLINT_ATOMIC(bool, compare_exchange)
WARPLINT_ATOMIC(bool, compare_exchange_n)
#undef WARPLINT_ATOMIC_UPDATE
#undef WARPLINT_ATOMIC
__device__ void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM);
