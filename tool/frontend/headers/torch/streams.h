// PyTorch's view of the GPU from the host: streams, guards, allocators and generators.
#pragma once

#include "tensor.h"

struct cublasContext;
struct cublasLtContext;
struct cusparseContext;
struct cudnnContext;

namespace c10 {

#define WARPLINT_GUARD(Name)                                                                       \
  struct Name {                                                                                    \
    Name();                                                                                        \
    Name(at::detail::Any);                                                                         \
    void set_device(Device), reset_device(Device), set_index(DeviceIndex),                         \
        reset_stream(at::detail::Any);                                                             \
    Device current_device() const;                                                                 \
  };
WARPLINT_GUARD(DeviceGuard)
WARPLINT_GUARD(OptionalDeviceGuard)

namespace cuda {
WARPLINT_GUARD(CUDAGuard)
WARPLINT_GUARD(OptionalCUDAGuard)
WARPLINT_GUARD(CUDAStreamGuard)
WARPLINT_GUARD(OptionalCUDAStreamGuard)
#undef WARPLINT_GUARD

class CUDAStream {
  int64_t identity[2];

public:
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  Device device() const;
  DeviceIndex device_index() const;
  int64_t id() const;
  bool query() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1);
CUDAStream getDefaultCUDAStream(DeviceIndex = -1);
CUDAStream getStreamFromPool(int priority = 0, DeviceIndex = -1);
CUDAStream getStreamFromExternal(cudaStream_t, DeviceIndex);
void setCurrentCUDAStream(CUDAStream);
DeviceIndex current_device();
DeviceIndex device_count();
void set_device(DeviceIndex);
void device_synchronize();
void stream_synchronize(cudaStream_t);

enum class CaptureStatus { None, Active, Invalidated };
CaptureStatus currentStreamCaptureStatusMayInitCtx();
struct CUDAStreamCaptureModeGuard {
  CUDAStreamCaptureModeGuard(cudaStreamCaptureMode);
};

namespace CUDACachingAllocator {
Allocator *get();
void *raw_alloc(size_t);
void *raw_alloc_with_stream(size_t, cudaStream_t);
void raw_delete(void *);
void emptyCache();
void recordStream(const DataPtr &, CUDAStream);
} // namespace CUDACachingAllocator
} // namespace cuda
} // namespace c10

namespace at {

struct PhiloxCudaState {
  union Payload {
    uint64_t val;
    int64_t *ptr;
  };
  Payload seed_;
  Payload offset_;
  uint32_t offset_intragraph_;
  bool captured_;
};
struct CUDAGeneratorImpl {
  std::mutex mutex_;
  PhiloxCudaState philox_cuda_state(uint64_t increment);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment);
  uint64_t current_seed() const;
};
struct Generator {
  template <class T> T *get() const;
  std::mutex &mutex() const;
  uint64_t current_seed() const;
  bool defined() const;
};
template <class T> T *get_generator_or_default(const optional<Generator> &, const Generator &);
template <class T> T *check_generator(optional<Generator>);

namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties();
cudaDeviceProp *getDeviceProperties(DeviceIndex);
cublasContext *getCurrentCUDABlasHandle();
cublasLtContext *getCurrentCUDABlasLtHandle();
cusparseContext *getCurrentCUDASparseHandle();
Allocator *getCUDADeviceAllocator();
CaptureStatus currentStreamCaptureStatus();
int64_t getNumGPUs();
int warp_size();
bool is_available();

struct CUDAEvent {
  CUDAEvent(unsigned flags = 0);
  operator cudaEvent_t() const;
  void record(), record(const CUDAStream &), block(const CUDAStream &), synchronize() const;
  bool query() const;
  float elapsed_time(const CUDAEvent &) const;
};

namespace detail {
const Generator &getDefaultCUDAGenerator(DeviceIndex = -1);
bool canUse32BitIndexMath(const Tensor &, int64_t limit = INT32_MAX);
} // namespace detail
namespace philox {
__host__ __device__ std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState);
}
} // namespace cuda

namespace native {
using cuda::detail::canUse32BitIndexMath;
cudnnContext *getCudnnHandle();
} // namespace native
} // namespace at

namespace torch::cuda {
bool is_available();
size_t device_count();
void synchronize(int64_t device = -1);
} // namespace torch::cuda
