// Arithmetic and conversions that name their rounding: to nearest (rn), towards zero (rz), up (ru)
// and down (rd). Devices round to nearest, so the others step to a neighbour if the error says so.
#pragma once

namespace __hip {

enum class Rounding { rn, rz, ru, rd };

/// `excess` has the sign of the exact result less the nearest one.
template <Rounding mode, class T>
__HIP_DEVICE T steer(T nearest, T excess) {
  const bool up = mode == Rounding::ru || (mode == Rounding::rz && nearest < 0);
  const bool down = mode == Rounding::rd || (mode == Rounding::rz && nearest > 0);
  if (up && excess > 0)
    return nextafter(nearest, T(INFINITY));
  return down && excess < 0 ? nextafter(nearest, T(-INFINITY)) : nearest;
}

template <Rounding mode, class T>
__HIP_DEVICE T add(T a, T b) {
#pragma clang fp contract(off) reassociate(off)
  const T sum = a + b;
  if (mode == Rounding::rn)
    return sum;
  if (mode == Rounding::rd && sum == 0)
    return -(-a - b);
  const bool aIsLarger = fabs(a) > fabs(b);
  return steer<mode>(sum, (aIsLarger ? b : a) - (sum - (aIsLarger ? a : b)));
}

// These three take their residuals between significands, where nothing can underflow.
template <Rounding mode, class T>
__HIP_DEVICE T multiply(T a, T b) {
#pragma clang fp contract(off) reassociate(off)
  const T product = a * b;
  if (mode == Rounding::rn)
    return product;
  int ofA, ofB;
  const T x = frexp(a, &ofA), y = frexp(b, &ofB);
  return steer<mode>(product, fma(x, y, -ldexp(product, -ofA - ofB)));
}

template <Rounding mode, class T>
__HIP_DEVICE T divide(T a, T b) {
  const T quotient = a / b;
  if (mode == Rounding::rn)
    return quotient;
  int ofA, ofB;
  const T x = frexp(a, &ofA), y = frexp(b, &ofB);
  return steer<mode>(quotient, fma(-ldexp(quotient, ofB - ofA), y, x) * y);
}

template <Rounding mode, class T>
__HIP_DEVICE T root(T a) {
  const T nearest = sqrt(a);
  if (mode == Rounding::rn)
    return nearest;
  int power;
  const T x = frexp(nearest, &power);
  return steer<mode>(nearest, fma(-x, x, ldexp(a, -2 * power)));
}

/// Of the integer's type, and one more than its largest value.
template <class Integer>
__HIP_BOTH constexpr Integer lowest() {
  return Integer(-1) < 0 ? Integer(1ULL << (8 * sizeof(Integer) - 1)) : 0;
}
template <class Integer, class T>
__HIP_BOTH constexpr T beyond() {
  return T(1ULL << (8 * sizeof(Integer) - 1)) * (Integer(-1) < 0 ? 1 : 2);
}

/// What is out of range becomes the nearest integer in range, and a NaN becomes 0.
template <Rounding mode, class Integer, class T>
__HIP_BOTH Integer toInteger(T x) {
  x = mode == Rounding::rn   ? rint(x)
      : mode == Rounding::ru ? ceil(x)
      : mode == Rounding::rd ? floor(x)
                             : x;
  return x >= beyond<Integer, T>()   ? Integer(~lowest<Integer>())
         : x > T(lowest<Integer>())  ? Integer(x)
         : x <= T(lowest<Integer>()) ? lowest<Integer>()
                                     : 0;
}

template <Rounding mode, class T, class Integer>
__HIP_DEVICE T fromInteger(Integer number) {
  const T nearest = T(number);
  if (nearest >= beyond<Integer, T>())
    return steer<mode>(nearest, T(-1));
  return steer<mode>(nearest, T((number > Integer(nearest)) - (number < Integer(nearest))));
}

} // namespace __hip

// clang-format off
#define __HIP_ARITHMETIC(m, T, p) \
  __HIP_DEVICE T __##p##add_##m(T a, T b) { return __hip::add<__hip::Rounding::m>(a, b); } \
  __HIP_DEVICE T __##p##sub_##m(T a, T b) { return __hip::add<__hip::Rounding::m>(a, -b); } \
  __HIP_DEVICE T __##p##mul_##m(T a, T b) { return __hip::multiply<__hip::Rounding::m>(a, b); } \
  __HIP_DEVICE T __##p##div_##m(T a, T b) { return __hip::divide<__hip::Rounding::m>(a, b); } \
  __HIP_DEVICE T __##p##rcp_##m(T a) { return __hip::divide<__hip::Rounding::m>(T(1), a); } \
  __HIP_DEVICE T __##p##sqrt_##m(T a) { return __hip::root<__hip::Rounding::m>(a); }
#define __HIP_CONVERSION(m, T, name, Integer) \
  __HIP_DEVICE Integer __##T##2##name##_##m(T x) { \
    return __hip::toInteger<__hip::Rounding::m, Integer>(x); \
  } \
  __HIP_DEVICE T __##name##2##T##_##m(Integer x) { \
    return __hip::fromInteger<__hip::Rounding::m, T>(x); \
  }
#define __HIP_CONVERSIONS(m, T) \
  __HIP_CONVERSION(m, T, int, int) __HIP_CONVERSION(m, T, uint, unsigned) \
  __HIP_CONVERSION(m, T, ll, long long) __HIP_CONVERSION(m, T, ull, unsigned long long)
#define __HIP_ROUNDED(m) \
  __HIP_ARITHMETIC(m, float, f) __HIP_ARITHMETIC(m, double, d) \
  __HIP_CONVERSIONS(m, float) __HIP_CONVERSIONS(m, double) \
  __HIP_DEVICE float __double2float_##m(double x) { \
    const float nearest = (float)x; \
    return __hip::steer<__hip::Rounding::m>(nearest, float((x > nearest) - (x < nearest))); \
  }
__HIP_ROUNDED(rn) __HIP_ROUNDED(rz) __HIP_ROUNDED(ru) __HIP_ROUNDED(rd)
#undef __HIP_ROUNDED
#undef __HIP_CONVERSIONS
#undef __HIP_CONVERSION
#undef __HIP_ARITHMETIC

__HIP_DEVICE float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
__HIP_DEVICE double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
// clang-format on
