// How an extension registers its functions with PyTorch.
#pragma once

#include "pybind.h"
#include "tensor.h"

namespace py = pybind11;

namespace c10 {
enum class DispatchKey : uint16_t { CPU, CUDA, Meta, Autograd, AutogradCUDA, Autocast };
struct IValue {
  template <class... Value> IValue(const Value &...);
  int64_t toInt() const;
  double toDouble() const;
  bool toBool() const;
  at::Tensor toTensor() const;
};
} // namespace c10

namespace at {
enum class Tag { pt2_compliant_tag, needs_fixed_stride_order, flexible_layout };
}

namespace torch {
struct Library {
  template <class... Parts> Library &def(const Parts &...);
  Library &def(const char *, std::initializer_list<Tag>);
  template <class... Parts> Library &impl(const Parts &...);
  Library &set_python_module(const char *);
};
struct RegisterOperators {
  template <class... Parts> RegisterOperators(const Parts &...);
  template <class... Parts> RegisterOperators op(const Parts &...) const;
};
struct CustomClassHolder {};
template <class Function> Function wrap_pybind_function(Function);

namespace autograd {
using Variable = Tensor;
using variable_list = std::vector<Tensor>;
using tensor_list = variable_list;
struct AutogradContext {
  std::unordered_map<std::string, IValue> saved_data;
  void save_for_backward(variable_list), mark_dirty(const variable_list &),
      mark_non_differentiable(const variable_list &);
  variable_list get_saved_variables() const;
  bool needs_input_grad(size_t) const;
};
template <class Derived> struct Function {
  template <class Self = Derived, class... Arguments>
  static auto apply(Arguments &&...arguments) -> decltype(Self::forward(nullptr, arguments...));
};
} // namespace autograd
} // namespace torch

#define TORCH_LIBRARY(space, variable)                                                             \
  static void C10_CONCATENATE(torch_library_, __COUNTER__)(::torch::Library & variable)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(space, key, variable) TORCH_LIBRARY(space, variable)
#define TORCH_FN(...) __VA_ARGS__
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema
