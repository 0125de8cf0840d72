// float4 and its kin. In C++ they have arithmetic, element by element. The operators are templates,
// so that a program's own are preferred.
#pragma once

#include <hip/hip_common.h>

#define __HIP_FIELDS_1 x
#define __HIP_FIELDS_2 x, y
#define __HIP_FIELDS_3 x, y, z
#define __HIP_FIELDS_4 x, y, z, w
#define __HIP_ALIGNED(T, count)                                                                    \
  __align__(count == 3 ? sizeof(T) : count * sizeof(T) < 16 ? count * sizeof(T) : 16)

// clang-format off
#ifdef __cplusplus
#include <type_traits>

template <class T, unsigned count>
struct HIP_vector_type;

#define __HIP_IF_NUMBER(U) typename std::enable_if<std::is_convertible<U, T>::value, int>::type = 0
/// Only the second constructor differs among the four. The first gives each element one value.
#define __HIP_VECTOR(count, ...) \
  template <class T> struct __HIP_ALIGNED(T, count) HIP_vector_type<T, count> { \
    typedef T value_type; \
    T __HIP_FIELDS_##count; \
    HIP_vector_type() = default; \
    __VA_ARGS__ \
  };
__HIP_VECTOR(1,
  template <class A, __HIP_IF_NUMBER(A)> constexpr HIP_vector_type(A a) : x(a) {})
__HIP_VECTOR(2,
  template <class A, __HIP_IF_NUMBER(A)> explicit constexpr HIP_vector_type(A a) : x(a), y(a) {}
  template <class A, class B> constexpr HIP_vector_type(A a, B b) : x(a), y(b) {})
__HIP_VECTOR(3,
  template <class A, __HIP_IF_NUMBER(A)>
  explicit constexpr HIP_vector_type(A a) : x(a), y(a), z(a) {}
  template <class A, class B, class C>
  constexpr HIP_vector_type(A a, B b, C c) : x(a), y(b), z(c) {})
__HIP_VECTOR(4,
  template <class A, __HIP_IF_NUMBER(A)>
  explicit constexpr HIP_vector_type(A a) : x(a), y(a), z(a), w(a) {}
  template <class A, class B, class C, class D>
  constexpr HIP_vector_type(A a, B b, C c, D d) : x(a), y(b), z(c), w(d) {})
#undef __HIP_VECTOR

namespace __hip {
/// Combines two vectors' elements in pairs.
#define __HIP_ZIP(count, ...) \
  template <class T, class F> \
  __HIP_BOTH HIP_vector_type<T, count> zip(const HIP_vector_type<T, count> &a, \
                                           const HIP_vector_type<T, count> &b, F f) { \
    return {__VA_ARGS__}; \
  }
__HIP_ZIP(1, f(a.x, b.x))
__HIP_ZIP(2, f(a.x, b.x), f(a.y, b.y))
__HIP_ZIP(3, f(a.x, b.x), f(a.y, b.y), f(a.z, b.z))
__HIP_ZIP(4, f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w))
#undef __HIP_ZIP
} // namespace __hip

#define __HIP_V HIP_vector_type<T, count>
#define __HIP_OF_VECTORS template <class T, unsigned count> __HIP_BOTH
#define __HIP_WITH_NUMBER template <class T, unsigned count, class U, __HIP_IF_NUMBER(U)> __HIP_BOTH
#define __HIP_OPERATOR(op) \
  __HIP_OF_VECTORS __HIP_V operator op(const __HIP_V &a, const __HIP_V &b) { \
    return __hip::zip(a, b, [](T left, T right) { return left op right; }); \
  } \
  __HIP_WITH_NUMBER __HIP_V operator op(const __HIP_V &a, U b) { return a op __HIP_V(b); } \
  __HIP_WITH_NUMBER __HIP_V operator op(U a, const __HIP_V &b) { return __HIP_V(a) op b; } \
  __HIP_OF_VECTORS __HIP_V &operator op##=(__HIP_V &a, const __HIP_V &b) { return a = a op b; } \
  __HIP_WITH_NUMBER __HIP_V &operator op##=(__HIP_V &a, U b) { return a = a op __HIP_V(b); }
__HIP_OPERATOR(+) __HIP_OPERATOR(-) __HIP_OPERATOR(*) __HIP_OPERATOR(/) __HIP_OPERATOR(%)
__HIP_OPERATOR(&) __HIP_OPERATOR(|) __HIP_OPERATOR(^) __HIP_OPERATOR(<<) __HIP_OPERATOR(>>)

__HIP_OF_VECTORS __HIP_V operator-(const __HIP_V &a) {
  return __hip::zip(a, a, [](T each, T) { return -each; });
}
__HIP_OF_VECTORS __HIP_V operator~(const __HIP_V &a) { return a ^ ~T(); }
__HIP_OF_VECTORS __HIP_V &operator++(__HIP_V &a) { return a += 1; }
__HIP_OF_VECTORS __HIP_V &operator--(__HIP_V &a) { return a -= 1; }
__HIP_OF_VECTORS __HIP_V operator++(__HIP_V &a, int) { const __HIP_V old = a; ++a; return old; }
__HIP_OF_VECTORS __HIP_V operator--(__HIP_V &a, int) { const __HIP_V old = a; --a; return old; }
__HIP_OF_VECTORS bool operator==(const __HIP_V &a, const __HIP_V &b) {
  bool same = true;
  __hip::zip(a, b, [&same](T left, T right) { return same = same && left == right; });
  return same;
}
__HIP_OF_VECTORS bool operator!=(const __HIP_V &a, const __HIP_V &b) { return !(a == b); }
#undef __HIP_OPERATOR
#undef __HIP_WITH_NUMBER
#undef __HIP_OF_VECTORS
#undef __HIP_V
#undef __HIP_IF_NUMBER

#define __HIP_NAME(name, T, count, ...) \
  typedef HIP_vector_type<T, count> name##count; \
  __HIP_BOTH constexpr name##count make_##name##count(__VA_ARGS__) { \
    return {__HIP_FIELDS_##count}; \
  }
#else
#define __HIP_NAME(name, T, count, ...) \
  typedef struct __HIP_ALIGNED(T, count) { T __HIP_FIELDS_##count; } name##count; \
  __HIP_BOTH name##count make_##name##count(__VA_ARGS__) { \
    return (name##count){__HIP_FIELDS_##count}; \
  }
#endif

#define __HIP_NAMES(name, T) \
  __HIP_NAME(name, T, 1, T x) __HIP_NAME(name, T, 2, T x, T y) \
  __HIP_NAME(name, T, 3, T x, T y, T z) __HIP_NAME(name, T, 4, T x, T y, T z, T w)
__HIP_NAMES(char, char) __HIP_NAMES(uchar, unsigned char)
__HIP_NAMES(short, short) __HIP_NAMES(ushort, unsigned short)
__HIP_NAMES(int, int) __HIP_NAMES(uint, unsigned)
__HIP_NAMES(long, long) __HIP_NAMES(ulong, unsigned long)
__HIP_NAMES(longlong, long long) __HIP_NAMES(ulonglong, unsigned long long)
__HIP_NAMES(float, float) __HIP_NAMES(double, double)
#undef __HIP_NAMES
#undef __HIP_NAME
    // clang-format on
