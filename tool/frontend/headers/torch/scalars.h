// PyTorch's element types, and the tags that name them at run time.
#pragma once

#include "checks.h"

namespace c10 {

#define WARPLINT_MIXED(Type, op, Other, Result)                                                    \
  __host__ __device__ Result operator op(Type, Other);                                             \
  __host__ __device__ Result operator op(Other, Type);
#define WARPLINT_OPERATOR(Type, op)                                                                \
  __host__ __device__ Type operator op(Type, Type);                                                \
  __host__ __device__ Type &operator op## = (Type &, Type);                                        \
  __host__ __device__ float &operator op## = (float &, Type);                                      \
  WARPLINT_MIXED(Type, op, float, float)                                                           \
  WARPLINT_MIXED(Type, op, double, double)                                                         \
  WARPLINT_MIXED(Type, op, int, Type)                                                              \
  WARPLINT_MIXED(Type, op, int64_t, Type)
#define WARPLINT_FLOAT(Type, Bits, ...)                                                            \
  struct Type {                                                                                    \
    Bits x;                                                                                        \
    struct from_bits_t {};                                                                         \
    __host__ __device__ static constexpr from_bits_t from_bits() { return {}; }                    \
    Type() = default;                                                                              \
    __host__ __device__ constexpr Type(Bits bits, from_bits_t) : x(bits) {}                        \
    __host__ __device__ Type(float);                                                               \
    __host__ __device__ operator float() const;                                                    \
    __VA_ARGS__                                                                                    \
  };                                                                                               \
  __host__ __device__ Type operator-(Type);                                                        \
  WARPLINT_OPERATOR(Type, +)                                                                       \
  WARPLINT_OPERATOR(Type, -)                                                                       \
  WARPLINT_OPERATOR(Type, *)                                                                       \
  WARPLINT_OPERATOR(Type, /)
WARPLINT_FLOAT(Half, unsigned short, __host__ __device__ Half(const __half &);
               __host__ __device__ operator __half() const;)
WARPLINT_FLOAT(BFloat16, unsigned short, __host__ __device__ BFloat16(const __nv_bfloat16 &);
               explicit __host__ __device__ operator __nv_bfloat16() const;)
WARPLINT_FLOAT(Float8_e5m2, uint8_t)
WARPLINT_FLOAT(Float8_e4m3fn, uint8_t)
WARPLINT_FLOAT(Float8_e5m2fnuz, uint8_t)
WARPLINT_FLOAT(Float8_e4m3fnuz, uint8_t)
#undef WARPLINT_FLOAT
#undef WARPLINT_OPERATOR
#undef WARPLINT_MIXED

// Without these, a comparison could go through float or through __half. As templates they take no
// number that merely converts to Half.
#define WARPLINT_COMPARISON(op)                                                                    \
  template <class T>                                                                               \
  __host__ __device__ std::enable_if_t<std::is_same_v<T, Half>, bool> operator op(T, T);
WARPLINT_COMPARISON(==)
WARPLINT_COMPARISON(!=)
WARPLINT_COMPARISON(<)
WARPLINT_COMPARISON(<=)
WARPLINT_COMPARISON(>)
WARPLINT_COMPARISON(>=)
#undef WARPLINT_COMPARISON

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  T real_ = T(0);
  T imag_ = T(0);
  constexpr complex() = default;
  __host__ __device__ constexpr complex(const T &re, const T &im = T()) : real_(re), imag_(im) {}
  template <class U> __host__ __device__ complex(const complex<U> &);
  template <class U> explicit __host__ __device__ complex(const std::complex<U> &);
  template <class U> explicit __host__ __device__ operator std::complex<U>() const;
  explicit __host__ __device__ operator bool() const;
  __host__ __device__ constexpr T real() const { return real_; }
  __host__ __device__ constexpr T imag() const { return imag_; }
  __host__ __device__ void real(T);
  __host__ __device__ void imag(T);
  template <class U> __host__ __device__ complex &operator+=(U);
  template <class U> __host__ __device__ complex &operator-=(U);
  template <class U> __host__ __device__ complex &operator*=(U);
  template <class U> __host__ __device__ complex &operator/=(U);
};
#define WARPLINT_OPERATOR(Result, op)                                                              \
  template <class T> __host__ __device__ Result operator op(complex<T>, complex<T>);               \
  template <class T>                                                                               \
  __host__ __device__ Result operator op(complex<T>, typename complex<T>::value_type);             \
  template <class T>                                                                               \
  __host__ __device__ Result operator op(typename complex<T>::value_type, complex<T>);
WARPLINT_OPERATOR(complex<T>, +)
WARPLINT_OPERATOR(complex<T>, -)
WARPLINT_OPERATOR(complex<T>, *)
WARPLINT_OPERATOR(complex<T>, /)
WARPLINT_OPERATOR(bool, ==)
WARPLINT_OPERATOR(bool, !=)
#undef WARPLINT_OPERATOR
template <class T> __host__ __device__ complex<T> operator-(complex<T>);
template <class T> __host__ __device__ complex<T> polar(const T &, const T & = T());
template <class T> struct is_complex : std::false_type {};
template <class T> struct is_complex<complex<T>> : std::true_type {};
template <class T> struct is_complex<std::complex<T>> : std::true_type {};
template <class T> struct scalar_value_type {
  using type = T;
};
template <class T> struct scalar_value_type<complex<T>> {
  using type = T;
};

// clang-format off
#define WARPLINT_SCALAR_TYPES(each)                                                                \
  each(Byte, 0, uint8_t) each(Char, 1, int8_t) each(Short, 2, int16_t) each(Int, 3, int)           \
  each(Long, 4, int64_t) each(Half, 5, c10::Half) each(Float, 6, float) each(Double, 7, double)    \
  each(ComplexHalf, 8, complex<c10::Half>) each(ComplexFloat, 9, complex<float>)                   \
  each(ComplexDouble, 10, complex<double>) each(Bool, 11, bool) each(BFloat16, 15, c10::BFloat16)  \
  each(Float8_e5m2, 23, c10::Float8_e5m2) each(Float8_e4m3fn, 24, c10::Float8_e4m3fn)              \
  each(Float8_e5m2fnuz, 25, c10::Float8_e5m2fnuz) each(Float8_e4m3fnuz, 26, c10::Float8_e4m3fnuz)  \
  each(UInt16, 27, uint16_t) each(UInt32, 28, uint32_t) each(UInt64, 29, uint64_t)
// clang-format on
#define WARPLINT_ENUMERATOR(Name, value, Type) Name = value,
enum class ScalarType : int8_t {
  QInt8 = 12,
  QUInt8,
  QInt32,
  WARPLINT_SCALAR_TYPES(WARPLINT_ENUMERATOR) Float8_e8m0fnu = 44,
  Float4_e2m1fn_x2,
  Undefined,
  NumOptions
};
#undef WARPLINT_ENUMERATOR

template <class T> struct CppTypeToScalarType;
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType Tag> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Tag>::type;
} // namespace impl
#define WARPLINT_MAPPING(Name, value, Type)                                                        \
  constexpr ScalarType k##Name = ScalarType::Name;                                                 \
  template <> struct CppTypeToScalarType<Type> : std::integral_constant<ScalarType, k##Name> {};   \
  template <> struct impl::ScalarTypeToCPPType<k##Name> {                                          \
    using type = Type;                                                                             \
    static type t;                                                                                 \
  };
WARPLINT_SCALAR_TYPES(WARPLINT_MAPPING)
#undef WARPLINT_MAPPING
#undef WARPLINT_SCALAR_TYPES

const char *toString(ScalarType);
size_t elementSize(ScalarType);
bool isFloatingType(ScalarType);
bool isReducedFloatingType(ScalarType);
bool isComplexType(ScalarType);
bool isIntegralType(ScalarType, bool includeBool = false);
ScalarType promoteTypes(ScalarType, ScalarType);
ScalarType toRealValueType(ScalarType);
std::ostream &operator<<(std::ostream &, ScalarType);
template <class To, class From> __host__ __device__ To convert(From);

class Scalar {
  double value;

public:
  Scalar();
  template <class T,
            class = std::enable_if_t<std::is_convertible_v<T, double> || is_complex<T>::value>>
  Scalar(T);
  template <class T> T to() const;
  double toDouble() const;
  float toFloat() const;
  int toInt() const;
  int64_t toLong() const;
  bool toBool() const;
  bool isFloatingPoint() const;
  ScalarType type() const;
};

} // namespace c10

namespace caffe2 {
class TypeMeta {
  uint16_t index;

public:
  template <class T> static TypeMeta Make();
  template <class T> bool Match() const;
  size_t itemsize() const;
  std::string_view name() const;
  c10::ScalarType toScalarType() const;
};
bool operator==(TypeMeta, TypeMeta);
bool operator!=(TypeMeta, TypeMeta);
bool operator==(TypeMeta, c10::ScalarType);
bool operator!=(TypeMeta, c10::ScalarType);
bool operator==(c10::ScalarType, TypeMeta);
bool operator!=(c10::ScalarType, TypeMeta);
std::ostream &operator<<(std::ostream &, TypeMeta);
} // namespace caffe2

namespace c10 {
ScalarType typeMetaToScalarType(caffe2::TypeMeta);
caffe2::TypeMeta scalarTypeToTypeMeta(ScalarType);
} // namespace c10

namespace at {
template <class T> struct OpMathType {
  using type = std::conditional_t<std::is_class_v<T> && sizeof(T) <= 2, float, T>;
};
template <> struct OpMathType<complex<Half>> {
  using type = complex<float>;
};
template <class T> using opmath_type = typename OpMathType<T>::type;
template <class T, bool IsCuda> struct AccumulateType {
  using type = std::conditional_t<
      std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t,
      std::conditional_t<!IsCuda && std::is_same_v<T, float>, double, opmath_type<T>>>;
};
template <class T, bool IsCuda> using acc_type = typename AccumulateType<T, IsCuda>::type;
ScalarType toAccumulateType(ScalarType, bool isCuda);
ScalarType toOpMathType(ScalarType);
} // namespace at

namespace torch {
using Dtype = ScalarType;
constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte, kI8 = kChar,
                kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat,
                kF64 = kDouble;
} // namespace torch

namespace std {
#define WARPLINT_LIMIT(Type, name, bits)                                                           \
  static constexpr Type name() { return {bits, Type::from_bits()}; }
#define WARPLINT_LIMITS(Type, precision, least, most, step, infinite)                              \
  template <> struct numeric_limits<Type> {                                                        \
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false,             \
                          has_infinity = true, has_quiet_NaN = true;                               \
    static constexpr int digits = precision;                                                       \
    WARPLINT_LIMIT(Type, min, least)                                                               \
    WARPLINT_LIMIT(Type, max, most)                                                                \
    WARPLINT_LIMIT(Type, lowest, most | 0x8000)                                                    \
    WARPLINT_LIMIT(Type, epsilon, step)                                                            \
    WARPLINT_LIMIT(Type, infinity, infinite)                                                       \
    WARPLINT_LIMIT(Type, quiet_NaN, 0x7fff)                                                        \
  };
WARPLINT_LIMITS(c10::Half, 11, 0x0400, 0x7bff, 0x1400, 0x7c00)
WARPLINT_LIMITS(c10::BFloat16, 8, 0x0080, 0x7f7f, 0x3c00, 0x7f80)
#undef WARPLINT_LIMITS
#undef WARPLINT_LIMIT

#define WARPLINT_COMPLEX(Result, name)                                                             \
  template <class T> __host__ __device__ Result name(const c10::complex<T> &);
WARPLINT_COMPLEX(T, real)
WARPLINT_COMPLEX(T, imag)
WARPLINT_COMPLEX(T, abs)
WARPLINT_COMPLEX(T, arg)
WARPLINT_COMPLEX(T, norm)
WARPLINT_COMPLEX(c10::complex<T>, conj)
WARPLINT_COMPLEX(c10::complex<T>, exp)
WARPLINT_COMPLEX(c10::complex<T>, log)
WARPLINT_COMPLEX(c10::complex<T>, sqrt)
WARPLINT_COMPLEX(c10::complex<T>, sin)
WARPLINT_COMPLEX(c10::complex<T>, cos)
WARPLINT_COMPLEX(c10::complex<T>, tanh)
#undef WARPLINT_COMPLEX
} // namespace std
