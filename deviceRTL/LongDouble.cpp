// The arithmetic of the host's long double, in integers and rounded as the host rounds. The linker
// writes the calls. It passes a number as its 64-bit significand and a word with sign and exponent.
#include "Runtime.h"

using namespace ompspirv;

namespace {

using Wide = unsigned _BitInt(128);
constexpr uint64_t topBit = uint64_t{1} << 63;

struct Format {
  int32_t precision;
  int32_t exponentBits;

  [[nodiscard]] constexpr int32_t special() const { return (1 << exponentBits) - 1; }
  [[nodiscard]] constexpr int32_t bias() const { return special() / 2; }
};
constexpr Format extended{64, 15};
Format formatOf(int32_t precision) { return {precision, precision == 24 ? 8 : 11}; }

/// In the order of magnitude.
enum class Kind : uint32_t { Zero, Finite, Infinite, NotANumber };

/// A finite number is significand * 2^(exponent - 127), and the significand's top bit is set.
struct Number {
  Kind kind;
  bool isNegative = false;
  int32_t exponent = 0;
  Wide significand = 0;

  [[nodiscard]] uint64_t high() const { return static_cast<uint64_t>(significand >> 64); }
};

Number normalise(bool isNegative, int32_t exponent, Wide significand) {
  if (significand == 0)
    return {Kind::Zero, isNegative};
  const auto high = static_cast<uint64_t>(significand >> 64);
  const int32_t spare =
      high != 0 ? __builtin_clzll(high) : 64 + __builtin_clzll(static_cast<uint64_t>(significand));
  return {Kind::Finite, isNegative, exponent - spare, significand << spare};
}

/// Sets the lowest bit if any bit that was shifted out was set. Rounding needs to know no more.
Wide shiftRight(Wide value, int32_t count) {
  const Wide kept = count < 128 ? value >> count : 0;
  return kept | (count < 128 ? kept << count != value : value != 0);
}

/// The significand has its leading bit at the top, whether the format stores that bit or not.
Number unpack(uint64_t significand, uint32_t top, Format format = extended) {
  const bool isNegative = top >> format.exponentBits != 0;
  const int32_t exponent = static_cast<int32_t>(top) & format.special();
  if (exponent == format.special())
    return {significand << 1 == 0 ? Kind::Infinite : Kind::NotANumber, isNegative};
  return normalise(isNegative, max(exponent, 1) - format.bias(), Wide{significand} << 64);
}

/// The reverse of `unpack`. It rounds to the nearest number, and from a tie to the even one.
uint64_t pack(const Number &number, uint32_t *top, Format format = extended) {
  const uint32_t sign = static_cast<uint32_t>(number.isNegative) << format.exponentBits;
  int32_t exponent = number.exponent + format.bias();
  // One bit is left free for a carry.
  Wide significand = shiftRight(number.significand, 1 + max(1 - exponent, 0));
  const Wide unit = Wide{1} << (127 - format.precision);
  significand = (significand + unit / 2 - ((significand & unit) == 0)) & -unit;
  exponent = max(exponent, 1);
  if (significand >> 127 != 0) {
    significand >>= 1;
    ++exponent;
  }
  if (number.kind > Kind::Finite || exponent >= format.special()) {
    *top = sign | format.special();
    return number.kind == Kind::NotANumber ? topBit | topBit >> 1 : topBit;
  }
  const auto result = static_cast<uint64_t>(significand >> 63);
  *top = sign | (result >= topBit ? exponent : 0);
  return result;
}

bool isSmaller(const Number &a, const Number &b) {
  if (a.kind != b.kind)
    return a.kind < b.kind;
  return a.exponent != b.exponent ? a.exponent < b.exponent : a.significand < b.significand;
}

Number add(const Number &large, const Number &small) {
  const bool subtracts = large.isNegative != small.isNegative;
  if (subtracts && !isSmaller(small, large))
    return {large.kind >= Kind::Infinite ? Kind::NotANumber : Kind::Zero};
  if (large.kind != Kind::Finite || small.kind == Kind::Zero)
    return large;
  const Wide first = large.significand >> 1;
  const Wide second = shiftRight(small.significand, 1 + large.exponent - small.exponent);
  return normalise(large.isNegative, large.exponent + 1,
                   subtracts ? first - second : first + second);
}

Kind kindOfProduct(Kind a, Kind b) {
  if (min(a, b) == Kind::Zero)
    return max(a, b) >= Kind::Infinite ? Kind::NotANumber : Kind::Zero;
  return max(a, b);
}

Number multiply(const Number &a, const Number &b) {
  const bool isNegative = a.isNegative != b.isNegative;
  if (const Kind kind = kindOfProduct(a.kind, b.kind); kind != Kind::Finite)
    return {kind, isNegative};
  return normalise(isNegative, a.exponent + b.exponent + 1, Wide{a.high()} * b.high());
}

Number divide(const Number &a, const Number &b) {
  const bool isNegative = a.isNegative != b.isNegative;
  const Kind inverse = b.kind == Kind::Zero       ? Kind::Infinite
                       : b.kind == Kind::Infinite ? Kind::Zero
                                                  : b.kind;
  if (const Kind kind = kindOfProduct(a.kind, inverse); kind != Kind::Finite)
    return {kind, isNegative};
  // Two bits more than the result has: the quotient's first may be zero, and rounding needs one.
  constexpr int32_t quotientBits = extended.precision + 2;
  Wide rest = a.high();
  Wide quotient = 0;
  for (int32_t bit = 0; bit < quotientBits; ++bit) {
    const bool fits = rest >= b.high();
    quotient = quotient << 1 | fits;
    rest = (fits ? rest - b.high() : rest) << 1;
  }
  return normalise(isNegative, a.exponent - b.exponent + 127 - quotientBits,
                   quotient << 1 | (rest != 0));
}

} // namespace

extern "C" {

uint64_t __omp_spirv_x87_add(uint64_t a, uint32_t aTop, uint64_t b, uint32_t bTop, uint32_t *top) {
  const Number first = unpack(a, aTop);
  const Number second = unpack(b, bTop);
  const bool swaps = isSmaller(first, second);
  return pack(add(swaps ? Number{second} : first, swaps ? Number{first} : second), top);
}

uint64_t __omp_spirv_x87_multiply(uint64_t a, uint32_t aTop, uint64_t b, uint32_t bTop,
                                  uint32_t *top) {
  return pack(multiply(unpack(a, aTop), unpack(b, bTop)), top);
}

uint64_t __omp_spirv_x87_divide(uint64_t a, uint32_t aTop, uint64_t b, uint32_t bTop,
                                uint32_t *top) {
  return pack(divide(unpack(a, aTop), unpack(b, bTop)), top);
}

/// Gives the outcome as the bit that stands for it in LLVM's predicates.
uint32_t __omp_spirv_x87_compare(uint64_t a, uint32_t aTop, uint64_t b, uint32_t bTop) {
  enum Outcome : uint32_t { Equal = 1, Greater = 2, Less = 4, Unordered = 8 };
  const Number first = unpack(a, aTop);
  const Number second = unpack(b, bTop);
  if (max(first.kind, second.kind) == Kind::NotANumber)
    return Unordered;
  if (max(first.kind, second.kind) == Kind::Zero)
    return Equal;
  if (first.isNegative != second.isNegative || isSmaller(second, first))
    return first.isNegative ? Less : Greater;
  if (isSmaller(first, second))
    return first.isNegative ? Greater : Less;
  return Equal;
}

uint64_t __omp_spirv_x87_from_integer(uint64_t value, uint32_t isSigned, uint32_t *top) {
  const bool isNegative = isSigned != 0 && value >= topBit;
  return pack(normalise(isNegative, 127, isNegative ? -value : value), top);
}

uint64_t __omp_spirv_x87_to_integer(uint64_t a, uint32_t aTop) {
  const Number number = unpack(a, aTop);
  if (number.exponent < 0 || number.exponent > 63)
    return 0;
  const uint64_t magnitude = number.high() >> (63 - number.exponent);
  return number.isNegative ? -magnitude : magnitude;
}

/// These two take and give the bits of a float or a double, as the precision says.
uint64_t __omp_spirv_x87_from_real(uint64_t bits, int32_t precision, uint32_t *top) {
  const Format format = formatOf(precision);
  const auto above = static_cast<uint32_t>(bits >> (precision - 1));
  const uint64_t fraction = bits << (64 - precision) & ~topBit;
  return pack(unpack((above & format.special()) != 0 ? topBit | fraction : fraction, above, format),
              top);
}

uint64_t __omp_spirv_x87_to_real(uint64_t a, uint32_t aTop, int32_t precision) {
  uint32_t top = 0;
  const uint64_t significand = pack(unpack(a, aTop), &top, formatOf(precision));
  return uint64_t{top} << (precision - 1) | (significand & ~topBit) >> (64 - precision);
}
}
