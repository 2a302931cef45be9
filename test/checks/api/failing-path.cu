// RUN: %verify --checks=cuda-unchecked-call %s
#include "common.h"
#include <cublas_v2.h>
#include <stdexcept>

cudaError_t beforeReturningStatus(float *p, cudaStream_t stream, cublasHandle_t blas) {
  if (cudaError_t status = cudaMemset(p, 0, 4)) {
    cudaFree(p);               // quiet: failing-path
    cudaHostUnregister(p);     // quiet: failing-path
    cudaStreamDestroy(stream); // quiet: failing-path
    cublasDestroy(blas);       // quiet: failing-path
    cudaMemset(p, 1, 4);       // warning: 'cudaMemset' is ignored
    return status;
  }
  cudaFree(p); // warning: 'cudaFree' is ignored
  return cudaSuccess;
}
void beforeExit(float *p) {
  if (cudaMemset(p, 0, 4) != cudaSuccess) {
    cudaFree(p);       // quiet: failing-path
    cudaDeviceReset(); // quiet: failing-path
    std::exit(1);
  }
  cudaDeviceReset(); // warning: 'cudaDeviceReset' is ignored
}
void beforeThrow(float *p, cublasHandle_t *blas) {
  if (cublasCreate(blas) != CUBLAS_STATUS_SUCCESS) {
    cudaFree(p); // quiet: failing-path
    throw std::runtime_error("no cuBLAS");
  }
}
static void raiseUnless(cudaError_t status) {
  if (status != cudaSuccess)
    throw status;
}
void inHandler(float *p) {
  try {
    raiseUnless(cudaMemset(p, 0, 4));
  } catch (cudaError_t) {
    cudaFree(p); // quiet: failing-path
  }
}
void forOneError(float **p, float *cache) {
  if (cudaMalloc(p, 4) == cudaErrorMemoryAllocation)
    cudaFree(cache); // quiet: failing-path
}
void throughFlag(float *p) {
  bool failed = cudaMemset(p, 0, 4) != cudaSuccess;
  failed |= cudaDeviceSynchronize() != cudaSuccess;
  if (failed)
    cudaFree(p); // quiet: failing-path
}
cudaError_t labelForFailures(float **first, float **second) {
  cudaError_t status;
  if ((status = cudaMalloc(first, 4)) != cudaSuccess)
    goto fail;
  if ((status = cudaMalloc(second, 4)) != cudaSuccess)
    goto fail;
  return cudaSuccess;
fail:
  cudaFree(*first); // quiet: failing-path
  return status;
}
static void undo(float *p) { cudaFree(p); } // quiet: failing-path
void inHelper(float *p) {
  if (cudaMemset(p, 0, 4) != cudaSuccess)
    undo(p);
}

cudaError_t labelForAll(float *p) {
  cudaError_t status = cudaMemset(p, 0, 4);
  if (status != cudaSuccess)
    goto done;
  status = cudaDeviceSynchronize();
done:
  cudaFree(p); // warning: is ignored
  return status;
}
static void finish(float *p) { cudaFree(p); } // warning: is ignored
void helperForBoth(float *p) {
  if (cudaMemset(p, 0, 4) != cudaSuccess)
    return finish(p);
  finish(p);
}
void afterHandledFailure(float *p) {
  if (cudaMemset(p, 0, 4) != cudaSuccess)
    std::puts("not cleared");
  cudaFree(p); // warning: is ignored
}
void notReadyIsNoFailure(float *p, cudaStream_t stream) {
  if (cudaStreamQuery(stream) == cudaErrorNotReady)
    cudaFreeAsync(p, stream); // warning: is ignored
}
void failureOrChoice(float *p, bool isLast) {
  if (cudaMemset(p, 0, 4) != cudaSuccess || isLast)
    cudaFree(p); // warning: is ignored
}

int beforeErrorCode(float *p, int n) {
  if (n < 0) {
    cudaFree(p); // quiet: failing-path
    return 1;
  }
  if (int error = unknownNumber()) {
    cudaFree(p); // quiet: failing-path
    return error;
  }
  if (n == 0) {
    cudaFree(p); // warning: is ignored
    return 0;
  }
  cudaFree(p); // warning: is ignored
  return 0;
}
int oneMeansSuccess(float *p, int n) {
  if (n < 0) {
    cudaFree(p); // quiet: failing-path
    return 0;
  }
  cudaFree(p); // warning: is ignored
  return 1;
}
bool beforeFalse(float *p, bool isValid) {
  if (!isValid) {
    cudaFree(p); // quiet: failing-path
    return false;
  }
  cudaFree(p); // warning: is ignored
  return true;
}
bool predicate(float *p) {
  cudaFree(p); // warning: is ignored
  return false;
}
float *beforeNull(float *p, const char *path) {
  if (std::fopen(path, "r") == nullptr) {
    cudaFree(p); // quiet: failing-path
    return nullptr;
  }
  return p;
}
void beforeEndings(float *p, int n) {
  if (n == 1) {
    cudaFree(p); // quiet: failing-path
    throw std::runtime_error("one");
  }
  if (n == 2) {
    cudaFree(p); // quiet: failing-path
    std::abort();
  }
  if (n == 3) {
    cudaFree(p); // quiet: failing-path
    std::exit(EXIT_FAILURE);
  }
  cudaFree(p); // warning: is ignored
  std::exit(unknownNumber() ? EXIT_SUCCESS : EXIT_FAILURE);
}
cudaError_t labelForAnyFailure(float *p, int n) {
  cudaError_t status = cudaErrorInvalidValue;
  if (n < 0)
    goto fail;
  if ((status = cudaMemset(p, 0, n)) != cudaSuccess)
    goto fail;
  return cudaSuccess;
fail:
  cudaFree(p); // quiet: failing-path
  return status;
}
static int notFound() { return -1; }
void beforeCalleesError(float *p) {
  cudaFree(p); // warning: is ignored
  notFound();
}
