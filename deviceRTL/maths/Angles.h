// Trigonometry. An angle is a whole number of right angles and a rest of at most half of one.
#pragma once

#include "Vectors.h"

namespace ompspirv::maths {

template <class V>
struct Angle {
  INLINE explicit Angle(V x) {
    const Wide<V> right = all<V>(halfPi);
    const V third = all<V>(isFloat<V> ? -0x1.ee59dap-50 : -0x1.f1976b7ed8fbcp-110);
    const V rounded = fused(x, all<V>(1 / halfPi.high), V(rounder<V>));
    const V count = rounder<V> - rounded;
    const V rest = fused(count, third, fused(count, right.low, fused(count, right.high, x)));
    quarters = bitsOf(rounded);
    sine = oddSeries(rest, TermsOf<V>::sin);
    cosine = fused(rest * rest, polynomial(rest * rest, TermsOf<V>::cos), V(1));
  }

  /// That bit of a count, in the place of the sign.
  INLINE static Bits<V> asSign(Bits<V> count, int bit) {
    return signOf(fromBits<V>(count << (8 * sizeof(Lane<V>) - 1 - bit)));
  }
  [[nodiscard]] INLINE auto isOdd() const { return (quarters & 1) != 0; }

  Bits<V> quarters;
  /// Of the rest.
  V sine;
  V cosine;
};

/// The rest of a huge angle takes many more digits of pi. That is left to the driver's function,
/// and always to its scalar form, which may differ from the others.
template <class V, class Function>
INLINE V withHugeAngles(V result, V x, Function ofDriver) {
  constexpr Lane<V> huge = twoTo < V, isFloat<V> ? 18 : 40 > ;
  if (!inAnyLane(abs(x) > huge)) [[likely]]
    return result;
  if constexpr (Format<V>::lanes == 1) {
    return ofDriver(x);
  } else {
    for (int lane = 0; lane < Format<V>::lanes; ++lane)
      if (abs<Lane<V>>(x[lane]) > huge)
        result[lane] = ofDriver(Lane<V>{x[lane]});
    return result;
  }
}

template <class V>
INLINE V sin(V x) {
  const Angle<V> angle(abs(x));
  return withHugeAngles(flipSign(angle.isOdd() ? angle.cosine : angle.sine,
                                 angle.asSign(angle.quarters, 1) ^ signOf(x)),
                        x, [](auto huge) { return __builtin_elementwise_sin(huge); });
}

template <class V>
INLINE V cos(V x) {
  const Angle<V> angle(abs(x));
  return withHugeAngles(
      flipSign(angle.isOdd() ? angle.sine : angle.cosine, angle.asSign(angle.quarters + 1, 1)), x,
      [](auto huge) { return __builtin_elementwise_cos(huge); });
}

template <class V>
INLINE V tan(V x) {
  const Angle<V> angle(abs(x));
  const V ratio =
      (angle.isOdd() ? angle.cosine : angle.sine) / (angle.isOdd() ? angle.sine : angle.cosine);
  return withHugeAngles(flipSign(ratio, angle.asSign(angle.quarters, 0) ^ signOf(x)), x,
                        [](auto huge) { return __builtin_elementwise_tan(huge); });
}

/// count pi / 2 + rest
template <class V>
INLINE V plusRightAngles(V count, V rest) {
  const Wide<V> right = all<V>(halfPi);
  return fused(count, right.high, fused(count, right.low, rest));
}

/// asin(size) up to 1/2. Above that, where the series would be long, it is acos(size) / 2.
template <class V>
INLINE V smallArc(V size) {
  const V square = atMost(size * size, fused(size, all<V>(-0.5), all<V>(0.5)));
  const V sine = size > all<V>(0.5) ? root(square) : size;
  return fused(sine * square, polynomial(square, TermsOf<V>::asin), sine);
}

template <class V>
INLINE V asin(V x) {
  const V arc = smallArc(abs(x));
  return flipSign(abs(x) > all<V>(0.5) ? plusRightAngles(V(1), -2 * arc) : arc, signOf(x));
}

template <class V>
INLINE V acos(V x) {
  const V arc = flipSign(smallArc(abs(x)), signOf(x));
  const auto isSteep = abs(x) > all<V>(0.5);
  return plusRightAngles(isSteep ? (x < 0 ? V(2) : V(0)) : V(1), isSteep ? 2 * arc : -arc);
}

/// The direction of a point with no negative coordinate: 0, 1/2 or 1 right angles, and a rest.
template <class V>
struct Direction {
  INLINE Direction(V y, V x) {
    const V slope = all<V>(0.41421356237309505); // Of a quarter of a right angle.
    const auto isFlat = y < slope * x;
    const auto isSteep = x < slope * y;
    count = isFlat ? V(0) : isSteep ? V(1) : all<V>(0.5);
    const V rise = isFlat ? y : isSteep ? -x : y - x;
    const V run = isFlat ? x : isSteep ? y : y + x;
    rest = oddSeries(rise / run, TermsOf<V>::atan);
  }

  V count;
  V rest;
};

template <class V>
INLINE V atan(V x) {
  const Direction<V> direction(abs(x), 1);
  return flipSign(plusRightAngles(direction.count, direction.rest), signOf(x));
}

template <class V>
INLINE V atan2(V y, V x) {
  V rise = abs(y);
  V run = abs(x);
  const V sum = rise + run;
  const auto isTiny = sum < twoTo<V, digits<V> - bias<V>>;
  const auto isHuge = sum == infinity<V>;
  if (inAnyLane(isTiny || isHuge)) [[unlikely]] {
    const V scale = isTiny ? V(twoTo<V, 2 * digits<V>>) : isHuge ? all<V>(0.25) : V(1);
    const auto isDiagonal = rise == infinity<V> && run == infinity<V>;
    rise = isDiagonal ? V(1) : rise * scale;
    run = isDiagonal || sum == 0 ? V(1) : run * scale;
  }
  const Direction<V> direction(rise, run);
  const V count = signOf(x) != 0 ? 2 - direction.count : direction.count;
  return flipSign(plusRightAngles(count, flipSign(direction.rest, signOf(x))), signOf(y));
}

} // namespace ompspirv::maths
