// x is 2^n (1 + f) for a small f, and ln(1 + f) is 2 atanh(f / (2 + f)), whose series is short.
#pragma once

#include "Vectors.h"

namespace ompspirv::maths {

/// x = 2^octaves mantissa, with a mantissa between the roots of 1/2 and of 2.
template <class V>
struct Split {
  V octaves;
  V mantissa;
};

/// Of a positive normal number, whose octaves are counted from `first`.
template <class V>
INLINE Split<V> splitNormal(V x, V first = 0) {
  constexpr auto least = bitsOf(static_cast<Lane<V>>(0.70710678118654752));
  constexpr auto fraction = (Bits<Lane<V>>{1} << digits<V>)-1;
  constexpr Lane<V> whole = twoTo<V, digits<V>>;
  const Bits<V> shifted = bitsOf(x) + (bitsOf(Lane<V>{1}) - least);
  return {fromBits<V>((shifted >> digits<V>) | bitsOf(whole)) - (whole + bias<V> - first),
          fromBits<V>((shifted & fraction) + least)};
}

/// Whether x is anything but a positive normal number.
template <class V>
INLINE auto isUnusual(V x) {
  constexpr auto least = bitsOf(twoTo<V, 1 - bias<V>>);
  return bitsOf(x) - least >= bitsOf(infinity<V>) - least;
}

/// Of any positive finite number.
template <class V>
INLINE Split<V> split(V x) {
  const auto isSubnormal = x < twoTo<V, 1 - bias<V>>;
  return splitNormal(isSubnormal ? x * twoTo<V, digits<V>> : x, isSubnormal ? V(-digits<V>) : V(0));
}

/// Gives `octaves` the logarithm of an x that has no finite one. It then outweighs the mantissa.
template <class V>
INLINE Split<V> splitForLog(V x) {
  if (!inAnyLane(isUnusual(x))) [[likely]]
    return splitNormal(x);
  const Split<V> parts = split(x);
  const V ifPositive = x < infinity<V> ? parts.octaves : x;
  return {x > 0 ? ifPositive : x == 0 ? V(-infinity<V>) : V(notANumber<V>), parts.mantissa};
}

/// ln(1 + f) - f
template <class V>
INLINE V logTail(V f) {
  const V s = f / (f + 2);
  const V square = s * s;
  return s * fused(square, polynomial(square, TermsOf<V>::log), -f);
}

template <class V>
INLINE V naturalLog(V octaves, V f) {
  // The first part is rounded down, so that infinite octaves do not meet with opposite signs.
  constexpr double high = isFloat<V> ? 0x1.62e42ep-1 : lnOfTwo.high;
  return fused(octaves, all<V>(high),
               f + fused(octaves, all<V>(lnOfTwo.high - high + lnOfTwo.low), logTail(f)));
}

template <class V>
INLINE V log(V x) {
  const Split<V> parts = splitForLog(x);
  return naturalLog(parts.octaves, parts.mantissa - 1);
}

/// ln(mantissa) factor + small
template <class V>
INLINE V scaledLog(V mantissa, Wide<V> factor, V small) {
  const V f = mantissa - 1;
  return fused(f, factor.high, fused(logTail(f), factor.high, fused(f, factor.low, small)));
}

template <class V>
INLINE V log2(V x) {
  const Split<V> parts = splitForLog(x);
  return parts.octaves + scaledLog(parts.mantissa, all<V>(log2OfE), V(0));
}

template <class V>
INLINE V log10(V x) {
  // Rounded down, as in `naturalLog`.
  constexpr double high = isFloat<V> ? 0x1.344134p-2 : 0x1.34413509f79fep-2;
  const Split<V> parts = splitForLog(x);
  return fused(parts.octaves, all<V>(high),
               scaledLog(parts.mantissa, all<V>(log10OfE),
                         parts.octaves * all<V>(log10OfTwo.high - high + log10OfTwo.low)));
}

/// ln(1 + x) + extra ln 2
template <class V>
INLINE V log1p(V x, V extra = -V(0)) {
  const Split<V> parts = splitForLog(1 + x);
  // The mantissa has lost the low digits of x, so f comes from x itself unless that is huge.
  const V scale = fromBits<V>(bitsOf(rounder<V> + bias<V> - parts.octaves) << digits<V>);
  const V f = abs(parts.octaves) < 2 * digits<V> ? fused(x, scale, scale - 1) : parts.mantissa - 1;
  return x == 0 ? x : naturalLog(parts.octaves + extra, f);
}

/// From here on, 1 is nothing beside a number's square.
template <class V>
constexpr Lane<V> large = twoTo<V, digits<V> + 2>;

template <class V>
INLINE V asinh(V x) {
  const V size = abs(x);
  const V above = size + size * size / (1 + root(fused(size, size, V(1))));
  const auto isLarge = size > large<V>;
  return flipSign(log1p(isLarge ? size : above, isLarge ? V(1) : V(0)), signOf(x));
}

template <class V>
INLINE V acosh(V x) {
  const V less = x < 1 ? V(notANumber<V>) : x - 1;
  const auto isLarge = x > large<V>;
  return log1p(isLarge ? x : less + root(fused(less, less, 2 * less)), isLarge ? V(1) : V(0));
}

template <class V>
INLINE V atanh(V x) {
  const V size = abs(x);
  return flipSign(all<V>(0.5) * log1p(2 * size / (1 - size)), signOf(x));
}

/// With about ten more bits, which `pow` needs because it multiplies the error by the exponent.
template <class V>
INLINE Wide<V> wideLog(Split<V> parts) {
  const V f = parts.mantissa - 1;
  const V inverse = 1 / (f + 2);
  const V s = f * inverse;
  const V sLow = fused(-s, f, fused(V(-2), s, f)) * inverse;
  const Wide<V> square = wideProduct(s, s);
  Wide<V> cube = wideProduct(square.high, s);
  cube.low = fused(square.low, s, cube.low);

  const Wide<V> twoThirds = all<V>(Wide<double>{2.0 / 3, 0x1p-53 / 3});
  const V series = polynomial(square.high, TermsOf<V>::fineLog);
  const V factor = fused(square.high, series, twoThirds.high);
  const V factorLow = fused(square.high, series, twoThirds.high - factor) + twoThirds.low;
  const Wide<V> tail = wideProduct(cube.high, factor);

  const Wide<V> ofMantissa = wideSum(2 * s, tail.high);
  const Wide<V> ofOctaves = wideProduct(parts.octaves, all<V>(lnOfTwo).high);
  const Wide<V> sum = wideSum(ofOctaves.high, ofMantissa.high);
  // The slope of 2 atanh s is 2 + 2 s^2 + 2 s^4 and so on.
  const V slope = fused(square.high, fused(square.high, V(2), V(2)), V(2));
  const V low = fused(sLow, slope, fused(cube.high, factorLow, fused(cube.low, factor, tail.low)));
  return {sum.high, (low + ofMantissa.low) +
                        (sum.low + fused(parts.octaves, all<V>(lnOfTwo).low, ofOctaves.low))};
}

} // namespace ompspirv::maths
