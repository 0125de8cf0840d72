// Powers and roots.
#pragma once

#include "Exponentials.h"
#include "Logarithms.h"

namespace ompspirv::maths {

/// Of a number that is not negative.
template <class V>
INLINE auto isWhole(V size) {
  constexpr Lane<V> whole = twoTo<V, digits<V>>;
  return size >= whole || (size + whole) - whole == size;
}

/// C's rules for signs, zeros, infinities and NaN, given |x|^y for finite numbers.
template <class V>
INLINE V withPowerRules(V power, V x, V y) {
  const V size = abs(x);
  const auto isLimit = size == 0 || size == infinity<V> || abs(y) == infinity<V>;
  power = isLimit ? ((size < 1) != (y < 0) ? V(0) : V(infinity<V>)) : power;
  power = size == 1 ? V(1) : power;
  const auto isWholePower = isWhole(abs(y));
  const auto isOdd = isWholePower && !isWhole(abs(y) * all<V>(0.5));
  power = isOdd ? flipSign(power, signOf(x)) : power;
  // Every comparison with NaN fails.
  const auto hasValue = abs(y) >= 0 && (x >= 0 || size == infinity<V> || (x < 0 && isWholePower));
  return x == 1 || y == 0 ? V(1) : hasValue ? power : V(notANumber<V>);
}

/// For floats, plain doubles have digits enough, and the series can be a float's short ones.
template <class V>
INLINE V powerOfFloats(Split<V> parts, V y) {
  using Double = decltype(converted<double>(y));
  const Double f = converted<double>(parts.mantissa - 1);
  const Double s = f / (f + 2);
  const Double square = s * s;
  const Double tail = fused(square, horner(square, TermsOf<V>::fineLog), Double(2.0 / 3));
  const Double logarithm =
      fused(s, fused(square, tail, Double(2)), converted<double>(parts.octaves) * lnOfTwo.high);
  const Double x = limited(logarithm * converted<double>(y), mostOctaves<V>);
  const Octaves<Double> n(x, log2OfE.high);
  const Double r = n.restOf(x).high;
  return converted<float>(fused(r * r, horner(r, TermsOf<V>::exp), 1 + r) * n.power());
}

template <class V>
INLINE V powerOf(Split<V> parts, V y) {
  if constexpr (isFloat<V>) {
    return powerOfFloats(parts, y);
  } else {
    const Wide<V> logarithm = wideLog(parts);
    const Wide<V> product = wideProduct(y, logarithm.high);
    return wideExp<V>({product.high, fused(y, logarithm.low, product.low)});
  }
}

template <class V>
INLINE V pow(V x, V y) {
  const bool needsRules = inAnyLane(isUnusual(x) || !(abs(y) < infinity<V>));
  Split<V> parts = splitNormal(x);
  if (needsRules) [[unlikely]]
    parts = split(abs(x));
  const V power = powerOf(parts, y);
  if (needsRules) [[unlikely]]
    return withPowerRules(power, x, y);
  return power;
}

/// One step of Halley's method, which triples the digits that are right.
template <class V>
INLINE V betterCubeRoot(V guess, V cube) {
  const Wide<V> square = wideProduct(guess, guess);
  const V excess = fused(square.low, guess, fused(square.high, guess, -cube));
  return fused(-guess, excess / fused(V(2), excess, 3 * cube), guess);
}

template <class V>
INLINE V cbrt(V x) {
  const V size = abs(x);
  const Split<V> parts = split(size);
  const Octaves<V> third(parts.octaves, all<V>(1.0 / 3));
  const V cube = parts.mantissa * Octaves<V>(fused(V(-3), third.count, parts.octaves), 1).power();
  V guess = betterCubeRoot(polynomial(cube, TermsOf<V>::cbrt), cube);
  if constexpr (!isFloat<V>)
    guess = betterCubeRoot(guess, cube);
  return size > 0 && size < infinity<V> ? flipSign(guess * third.power(), signOf(x)) : x;
}

template <class V>
INLINE V rsqrt(V x) {
  return 1 / root(x);
}

template <class V>
INLINE V hypot(V x, V y) {
  constexpr Lane<V> up = twoTo<V, bias<V> * 3 / 4>;
  const V sum = fused(x, x, y * y);
  const auto isTiny = sum < twoTo<V, digits<V> - bias<V>>;
  const auto fits = sum < infinity<V>;
  if (!inAnyLane(isTiny || !fits)) [[likely]]
    return root(sum);
  const V scale = isTiny ? V(up) : fits ? V(1) : V(1 / up);
  const V length = root(fused(x * scale, x * scale, (y * scale) * (y * scale))) / scale;
  return abs(x) == infinity<V> || abs(y) == infinity<V> ? V(infinity<V>) : length;
}

} // namespace ompspirv::maths
