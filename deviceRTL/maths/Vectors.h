// What lets one template serve `float`, `double` and vectors of either. Every lane gets the same
// operations in the same order at any width, so a result does not depend on where it was computed.
#pragma once

#include "Coefficients.h"

#include <stddef.h>
#include <stdint.h>

#define INLINE [[gnu::always_inline]] inline

namespace ompspirv::maths {

template <class T, int width>
using Vector = T __attribute__((ext_vector_type(width)));

/// `Bits` is the unsigned type of the same size.
template <class V>
struct Format;

template <>
struct Format<float> {
  using Lane = float;
  using Bits = uint32_t;
  static constexpr int lanes = 1;
  static constexpr int digits = 23; ///< After the point.
  static constexpr int bias = 127;
};

template <>
struct Format<double> {
  using Lane = double;
  using Bits = uint64_t;
  static constexpr int lanes = 1;
  static constexpr int digits = 52;
  static constexpr int bias = 1023;
};

template <class T, int width>
struct Format<Vector<T, width>> : Format<T> {
  using Bits = Vector<typename Format<T>::Bits, width>;
  static constexpr int lanes = width;
};

// clang-format off
template <class V> using Lane = Format<V>::Lane;
template <class V> using Bits = Format<V>::Bits;
template <class V> using TermsOf = Terms<Lane<V>>;
template <class V> constexpr int digits = Format<V>::digits;
template <class V> constexpr int bias = Format<V>::bias;
template <class V> constexpr bool isFloat = sizeof(Lane<V>) == sizeof(float);

template <class V> constexpr Lane<V> infinity = __builtin_inff();
template <class V> constexpr Lane<V> notANumber = __builtin_nanf("");

template <class V> constexpr Bits<V> bitsOf(V x) { return __builtin_bit_cast(Bits<V>, x); }
template <class V> constexpr V fromBits(Bits<V> bits) { return __builtin_bit_cast(V, bits); }
/// The number in every lane.
template <class V> INLINE V all(double number) { return static_cast<Lane<V>>(number); }

template <class V> INLINE V abs(V x) { return __builtin_elementwise_abs(x); }
template <class V> INLINE V root(V x) { return __builtin_elementwise_sqrt(x); }
template <class V> INLINE V fused(V a, V b, V c) { return __builtin_elementwise_fma(a, b, c); }
/// These two keep a NaN in `x`.
template <class V> INLINE V atMost(V x, V most) { return most < x ? most : x; }
template <class V> INLINE V atLeast(V x, V least) { return least > x ? least : x; }
// clang-format on

template <class V, int exponent>
constexpr Lane<V> twoTo = fromBits<Lane<V>>(Bits<Lane<V>>{bias<V> + exponent} << digits<V>);

/// Adding it rounds a number to a whole one, which then stands in the sum's low bits.
template <class V>
constexpr Lane<V> rounder = 3 * twoTo<V, digits<V> - 1>;

template <class V>
INLINE Bits<V> signOf(V x) {
  return bitsOf(x) & bitsOf(-Lane<V>{0});
}

template <class V>
INLINE V flipSign(V x, Bits<V> sign) {
  return fromBits<V>(bitsOf(x) ^ sign);
}

/// With each lane converted to `T`.
template <class T, class V>
INLINE auto converted(V x) {
  if constexpr (Format<V>::lanes == 1)
    return static_cast<T>(x);
  else
    return __builtin_convertvector(x, Vector<T, Format<V>::lanes>);
}

/// Of the result of a comparison.
template <class Mask>
INLINE bool inAnyLane(Mask mask) {
  if constexpr (__is_integral(Mask))
    return mask;
  else
    return __builtin_reduce_or(mask) != 0;
}

template <size_t first = 0, size_t step = 1, class V, class T, size_t count>
INLINE V horner(V x, const T (&terms)[count]) {
  if constexpr (first + step >= count)
    return terms[first];
  else
    return fused(horner<first + step, step>(x, terms), x, V(terms[first]));
}

/// A long one is split into even and odd powers, which the processor can work on together.
template <class V, size_t count>
INLINE V polynomial(V x, const Lane<V> (&terms)[count]) {
  if constexpr (count < 7)
    return horner(x, terms);
  else
    return fused(horner<1, 2>(x * x, terms), x, horner<0, 2>(x * x, terms));
}

/// x + x^3 P(x^2)
template <class V, size_t count>
INLINE V oddSeries(V x, const Lane<V> (&terms)[count]) {
  const V square = x * x;
  return fused(x * square, polynomial(square, terms), x);
}

/// A number with about twice the digits: `low` is what rounding took from `high`.
template <class V>
struct Wide {
  V high;
  V low;
};

template <class V>
INLINE Wide<V> wideProduct(V a, V b) {
  const V high = a * b;
  return {high, fused(a, b, -high)};
}

/// Exact if `larger` is zero or has the larger exponent.
template <class V>
INLINE Wide<V> wideSum(V larger, V smaller) {
  const V high = larger + smaller;
  return {high, (larger - high) + smaller};
}

template <class V>
INLINE Wide<V> all(Wide<double> number) {
  const auto high = static_cast<Lane<V>>(number.high);
  return {high, all<V>(number.high - high + number.low)};
}

constexpr Wide<double> lnOfTwo{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide<double> lnOfTen{0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
constexpr Wide<double> log2OfE{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
constexpr Wide<double> log10OfE{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
constexpr Wide<double> log10OfTwo{0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
constexpr Wide<double> halfPi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

} // namespace ompspirv::maths
