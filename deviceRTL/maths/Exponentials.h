// e^x is 2^n e^r, where n is whole and r is so small that a short polynomial gives e^r.
#pragma once

#include "Vectors.h"

namespace ompspirv::maths {

/// A whole number n, of up to twice the size of an exponent.
template <class V>
struct Octaves {
  /// The one nearest to the product.
  INLINE Octaves(V a, V b) : rounded(fused(a, b, V(offset))), count(rounded - offset) {}

  /// x 2^(n + extra). It takes two steps, so that it overflows or becomes subnormal as it should.
  [[nodiscard]] INLINE V scale(V x, Lane<V> extra = 0) const {
    const Bits<V> both = bitsOf(extra == 0 ? rounded : rounded + extra);
    const Bits<V> first = both >> 1 << digits<V>;
    return x * fromBits<V>(first) * fromBits<V>((both << digits<V>)-first);
  }

  /// 2^(n + extra), which must be a normal number.
  [[nodiscard]] INLINE V power(int extra = 0) const {
    return fromBits<V>((bitsOf(rounded) - (bias<V> - extra)) << digits<V>);
  }

  /// x - n ln 2, without rounding.
  [[nodiscard]] INLINE Wide<V> restOf(V x) const {
    const Wide<V> octave = all<V>(lnOfTwo);
    return {fused(-count, octave.high, x), -count * octave.low};
  }

  static constexpr Lane<V> offset = rounder<V> + 2 * bias<V>;
  V rounded;
  V count;
};

/// Past this many octaves either way, a result is zero or infinite.
template <class V>
constexpr double mostOctaves = bias<V> + digits<V> + 4;

template <class V>
INLINE V limited(V x, double size) {
  return atLeast(atMost(x, all<V>(size)), all<V>(-size));
}

template <class V>
INLINE V smallExpm1(V r) {
  return fused(r * r, polynomial(r, TermsOf<V>::exp), r);
}

template <class V>
INLINE V smallExp(V r) {
  return fused(fused(polynomial(r, TermsOf<V>::exp), r, V(1)), r, V(1));
}

/// x = n ln 2 + rest
template <class V>
struct InOctaves {
  INLINE explicit InOctaves(V x)
      : n(x, all<V>(log2OfE.high)), rest(fused(-n.count, all<V>(lnOfTwo).low, n.restOf(x).high)) {}

  Octaves<V> n;
  V rest;
};

/// e^x 2^extra
template <class V>
INLINE V exp(V x, Lane<V> extra = 0) {
  const InOctaves<V> parts(limited(x, mostOctaves<V> * lnOfTwo.high));
  return parts.n.scale(smallExp(parts.rest), extra);
}

/// Before its last rounding this is so close that a power which has an exact value gets it.
template <class V>
INLINE V wideExp(Wide<V> x) {
  const V high = limited(x.high, mostOctaves<V> * lnOfTwo.high);
  const Octaves<V> n(high, all<V>(log2OfE.high));
  Wide<V> rest = n.restOf(high);
  rest.low += high == x.high ? x.low : V(0);
  const V r = rest.high + rest.low;
  const Wide<V> start = wideSum(V(1), rest.high);
  return n.scale(start.high + fused(r * r, polynomial(r, TermsOf<V>::exp), start.low + rest.low));
}

template <class V>
INLINE V exp2(V x) {
  x = limited(x, mostOctaves<V>);
  const Octaves<V> n(x, V(1));
  return n.scale(smallExp((x - n.count) * all<V>(lnOfTwo.high)));
}

template <class V>
INLINE V exp10(V x) {
  const Wide<V> factor = all<V>(lnOfTen);
  const Wide<V> product = wideProduct(x, factor.high);
  return wideExp<V>({product.high, fused(x, factor.low, product.low)});
}

/// For an x whose e^x is a normal number.
template <class V>
INLINE V moderateExpm1(V x) {
  const InOctaves<V> parts(x);
  const V power = parts.n.power();
  return fused(power, smallExpm1(parts.rest), power - 1);
}

template <class V>
INLINE V expm1(V x) {
  const InOctaves<V> parts(
      atLeast(atMost(x, all<V>((bias<V> + 1.25) * lnOfTwo.high)), V(-digits<V>)));
  // 2^n itself may be too large.
  const V half = parts.n.power(-1);
  const V result = 2 * fused(half, smallExpm1(parts.rest), half - all<V>(0.5));
  return abs(x) < twoTo<V, -digits<V> - 2> ? x : result;
}

template <class V>
INLINE V cosh(V x) {
  const V half = exp(abs(x), -1);
  return half + all<V>(0.25) / half;
}

template <class V>
INLINE V sinh(V x) {
  const V size = abs(x);
  const V half = exp(size, -1);
  return flipSign(size < 1 ? oddSeries(size, TermsOf<V>::sinh) : half - all<V>(0.25) / half,
                  signOf(x));
}

template <class V>
INLINE V tanh(V x) {
  const V grown = moderateExpm1(atMost(2 * abs(x), V(digits<V>)));
  return flipSign(grown / (grown + 2), signOf(x));
}

template <class V>
INLINE V erf(V x) {
  // The limits are those of the tables.
  const V size = atMost(abs(x), V(isFloat<V> ? 4 : 6));
  const V rate = polynomial(size, TermsOf<V>::erf) / polynomial(size, TermsOf<V>::erfDivisor);
  return flipSign(abs(moderateExpm1(-size * rate)), signOf(x));
}

template <class V>
INLINE V erfc(V x) {
  const V size = atMost(abs(x), all<V>(isFloat<V> ? 10.5 : 27.5));
  const V factor = polynomial(size, TermsOf<V>::erfc) / polynomial(size, TermsOf<V>::erfcDivisor);
  const Wide<V> square = wideProduct(-size, size);
  const InOctaves<V> parts(square.high);
  const V tail = parts.n.scale(smallExp(parts.rest + square.low) * factor);
  return x < 0 ? 2 - tail : tail;
}

} // namespace ompspirv::maths
