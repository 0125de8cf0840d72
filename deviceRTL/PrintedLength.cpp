// The host formats a printf only after the kernel has ended, so what the call returns, and what
// `%n` stores, is worked out here. It uses no floating-point arithmetic, which a device may lack.
#include "PrintedLength.h"
#include "omp-spirv/Messages.h"

namespace ompspirv {
namespace {

constexpr int32_t fractionBits = 52;
constexpr uint64_t fractionMask = (uint64_t{1} << fractionBits) - 1;
constexpr int32_t exponentBias = 1023;

int32_t digitCount(uint64_t value, uint32_t base) {
  int32_t count = 1;
  for (; value >= base; value /= base)
    ++count;
  return count;
}

/// What comes between the `%` and the conversion's letter.
struct Style {
  int32_t width = 0;
  int32_t precision = -1;
  int32_t bits = 32; ///< Of an integer.
  bool alwaysSigned = false;
  bool alternate = false;

  /// Takes an argument for each `*`.
  Style(const Conversion &conversion, const uint64_t *&arguments)
      : precision(conversion.precision) {
    for (const char *at = conversion.begin + 1; at != conversion.length && *at != '.'; ++at) {
      alwaysSigned |= *at == '+' || *at == ' ';
      alternate |= *at == '#';
      if (*at >= '0' && *at <= '9')
        width = width * 10 + (*at - '0');
    }
    if (conversion.starWidth)
      width = __builtin_abs(static_cast<int32_t>(*arguments++));
    if (conversion.starPrecision)
      precision = static_cast<int32_t>(*arguments++);
    for (const char *at = conversion.length; at + 1 < conversion.end; ++at)
      bits = *at == 'h' ? bits / 2 : 64;
  }

  [[nodiscard]] int32_t fractionLength(int32_t digits) const {
    return digits > 0 || alternate ? 1 + digits : 0;
  }
};

/// Every decimal digit of a finite double that is not zero.
class Decimal {
public:
  struct Rounded {
    int32_t exponent; ///< Of the first digit.
    int32_t digits;   ///< Without the zeros at the end.
  };

  /// The number is mantissa * 2^power. For a negative power, each halving is done by multiplying by
  /// 5 and moving the decimal point.
  Decimal(uint64_t mantissa, int32_t power) {
    append(mantissa);
    for (int32_t left = __builtin_abs(power); left > 0; --left)
      multiply(power > 0 ? 2 : 5);
    length = (used - 1) * limbDigits + digitCount(limbs[used - 1], 10);
    exponent = length - 1 + min(power, 0);
  }

  /// To this many digits, with a tie going to the even one.
  [[nodiscard]] Rounded round(int32_t kept) const {
    kept = min(kept, length);
    bool isPastHalf = false;
    for (int32_t index = kept + 1; index < length; ++index)
      isPastHalf |= digit(index) != 0;
    const bool goesUp =
        kept < length &&
        (digit(kept) > 5 || (digit(kept) == 5 && (isPastHalf || digit(kept - 1) % 2 != 0)));
    while (kept > 0 && digit(kept - 1) == (goesUp ? 9 : 0))
      --kept;
    return kept == 0 ? Rounded{exponent + 1, 1} : Rounded{exponent, kept};
  }

  int32_t exponent;

private:
  static constexpr int32_t limbDigits = 9;
  static constexpr uint32_t limbBase = 1000000000;
  static constexpr int32_t longestDouble = 767;

  void append(uint64_t value) {
    for (; value != 0; value /= limbBase)
      limbs[used++] = value % limbBase;
  }

  void multiply(uint32_t factor) {
    uint64_t carry = 0;
    for (int32_t index = 0; index < used; ++index, carry /= limbBase) {
      carry += uint64_t{limbs[index]} * factor;
      limbs[index] = carry % limbBase;
    }
    append(carry);
  }

  [[nodiscard]] uint32_t digit(int32_t fromLeft) const {
    const int32_t fromRight = length - 1 - fromLeft;
    uint32_t limb = limbs[fromRight / limbDigits];
    for (int32_t skipped = fromRight % limbDigits; skipped > 0; --skipped)
      limb /= 10;
    return limb % 10;
  }

  uint32_t limbs[longestDouble / limbDigits + 1]; ///< The lowest first.
  int32_t used = 0;
  int32_t length;
};

int32_t hexadecimalLength(uint64_t mantissa, int32_t exponent, const Style &style) {
  const uint64_t fraction = mantissa & fractionMask;
  const int32_t needed = fraction == 0 ? 0 : (fractionBits - __builtin_ctzll(fraction) + 3) / 4;
  return sizeof "0x1p+" - 1 + style.fractionLength(style.precision < 0 ? needed : style.precision) +
         digitCount(mantissa == 0 ? 0 : __builtin_abs(exponent), 10);
}

/// The length of a floating-point number without its sign. `letter` must be in lower case.
int32_t realLength(uint64_t bits, char letter, const Style &style) {
  const auto biased = static_cast<int32_t>(bits >> fractionBits & 0x7ff);
  if (biased == 0x7ff)
    return sizeof "inf" - 1;
  const uint64_t mantissa = (bits & fractionMask) | (biased != 0 ? fractionMask + 1 : 0);
  const int32_t exponent = max(biased, 1) - exponentBias;
  if (letter == 'a')
    return hexadecimalLength(mantissa, exponent, style);

  // Zero prints as many characters as one does, so one stands in for it.
  const Decimal decimal(max<uint64_t>(mantissa, 1), mantissa == 0 ? 0 : exponent - fractionBits);
  int32_t fraction = style.precision < 0 ? 6 : style.precision;
  const int32_t kept = letter == 'g'   ? max(fraction, 1)
                       : letter == 'e' ? fraction + 1
                                       : fraction + 1 + max(decimal.exponent, 0);
  const Decimal::Rounded rounded = decimal.round(kept);
  if (letter == 'g') {
    letter = rounded.exponent < -4 || rounded.exponent >= kept ? 'e' : 'f';
    fraction =
        (style.alternate ? kept : rounded.digits) - 1 - (letter == 'f' ? rounded.exponent : 0);
  }
  return style.fractionLength(max(fraction, 0)) +
         (letter == 'f'
              ? max(rounded.exponent, 0) + 1
              : sizeof "1e+" - 1 + max(digitCount(__builtin_abs(rounded.exponent), 10), 2));
}

int32_t integerLength(uint64_t value, char letter, const Style &style) {
  const bool isSigned = letter == 'd' || letter == 'i';
  value <<= 64 - style.bits;
  const bool isNegative = isSigned && value >> 63 != 0;
  value = (isNegative ? -value : value) >> (64 - style.bits);
  const uint32_t base = letter == 'o' ? 8 : letter == 'x' ? 16 : letter == 'b' ? 2 : 10;
  const int32_t digits = value == 0 ? 0 : digitCount(value, base);
  const int32_t shown = max(digits, style.precision < 0 ? 1 : style.precision);
  if (!style.alternate || base == 10)
    return shown + (isNegative || (isSigned && style.alwaysSigned) ? 1 : 0);
  return base == 8 ? max(shown, digits + 1) : shown + (value != 0 ? 2 : 0);
}

int32_t textLength(const char *text, const Style &style) {
  if (text == nullptr)
    text = "(null)";
  int32_t length = 0;
  while (length != style.precision && text[length] != 0)
    ++length;
  return length;
}

void storeCount(uint64_t pointer, int32_t bits, int32_t count) {
  for (int32_t byte = 0; byte < bits / 8; ++byte)
    reinterpret_cast<char *>(pointer)[byte] = static_cast<char>(int64_t{count} >> byte * 8);
}

/// Before padding to the width; -1 for a conversion that the host prints as it is written.
int32_t itemLength(uint64_t item, char letter, Style style) {
  switch (letter) {
  case 'c':
    return 1;
  case 's':
    return textLength(reinterpret_cast<const char *>(item), style);
  case 'p':
    style.bits = 64;
    return item == 0 ? sizeof "(nil)" - 1
                     : integerLength(item, 'x', style) + (style.alternate ? 0 : 2) +
                           (style.alwaysSigned ? 1 : 0);
  case 'd':
  case 'i':
  case 'o':
  case 'u':
  case 'x':
  case 'X':
  case 'b':
  case 'B':
    return integerLength(item, static_cast<char>(letter | ' '), style);
  case 'a':
  case 'A':
  case 'e':
  case 'E':
  case 'f':
  case 'F':
  case 'g':
  case 'G':
    return realLength(item, static_cast<char>(letter | ' '), style) +
           (item >> 63 != 0 || style.alwaysSigned ? 1 : 0);
  default:
    return -1;
  }
}

} // namespace

[[gnu::noinline]] int32_t printedLength(const char *format, const uint64_t *arguments) {
  int32_t count = 0;
  for (Conversion next = nextConversion(format); next.begin != nullptr;
       next = nextConversion(format)) {
    if (next.isUnsupported())
      fail("%s", unsupportedConversions);
    count += static_cast<int32_t>(next.begin - format);
    format = next.end;
    const Style style(next, arguments);
    const uint64_t item = next.takesArgument() ? *arguments++ : 0;
    if (next.letter == 'n') {
      storeCount(item, style.bits, count);
    } else if (next.letter == '%') {
      ++count;
    } else {
      const int32_t length = itemLength(item, next.letter, style);
      count += length < 0 ? static_cast<int32_t>(next.end - next.begin) : max(length, style.width);
    }
  }
  for (; *format != 0; ++format)
    ++count;
  return count;
}

} // namespace ompspirv
