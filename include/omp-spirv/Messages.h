// How printf, assert and traps reach the host: one record a call, which the host formats after the
// kernel. Freestanding: the device runtime includes this file.
#pragma once

#include <stdint.h>

namespace ompspirv {

enum class MessageKind : uint32_t {
  Stdout = 0,
  Stderr = 1,
  Failure = 2, ///< The thread stopped. The launch fails with this text.
  Fortran = 3, ///< It has no format. Fortran.h describes what follows the header.
};

/// Followed by the format, then one item for each `*` and each conversion that takes an argument.
/// The format and `%s` items are NUL-terminated text, padded to a multiple of 8 bytes. Any other
/// item is 8 bytes: a double, or an integer whose bytes above its own size mean nothing.
struct MessageRecord {
  uint32_t bytes; ///< This header included.
  MessageKind kind;
};

/// The host zeroes the counters before a launch. Records follow, without gaps.
struct MessageBuffer {
  uint64_t usedBytes; ///< Of the records that follow this header.
  uint64_t droppedRecords;
  uint64_t requestedBytes; ///< By all records, the dropped ones too.
  uint32_t failed; ///< Non-zero once a thread has stopped; the first to do so fills `failure`.
  uint32_t reservedBytes; ///< For the device's own use.
  /// One record, kept apart so that a full buffer cannot hide it. Its texts are cut to fit.
  uint64_t failure[508];
};

/// One `%...` of a printf format. The device and the host must read formats alike.
struct Conversion {
  const char *begin = nullptr;  ///< The `%`; null if the format has no further conversion.
  const char *length = nullptr; ///< Where the length modifier starts, or would.
  const char *end = nullptr;    ///< One past the conversion letter.
  int precision = -1;           ///< If written in digits.
  bool starWidth = false;
  bool starPrecision = false;
  char letter = 0; ///< 0 if the format ends inside the conversion.

  [[nodiscard]] constexpr bool takesArgument() const { return letter != '%' && letter != 0; }
  [[nodiscard]] constexpr bool isUnsupported() const {
    return letter == '$' || letter == 'S' || (letter == 's' && *length == 'l');
  }
};

inline constexpr const char *unsupportedConversions =
    "printf on the device takes no wide string (%ls) and no numbered argument (%1$d); pass "
    "ordinary strings, and the arguments in the format's order";

constexpr Conversion nextConversion(const char *text) {
  Conversion found;
  while (*text != 0 && *text != '%')
    ++text;
  if (*text == 0)
    return found;
  found.begin = text++;
  while (*text == '-' || *text == '+' || *text == ' ' || *text == '#' || *text == '\'' ||
         (*text >= '0' && *text <= '9'))
    ++text;
  if (*text == '*') {
    found.starWidth = true;
    ++text;
  }
  if (*text == '.') {
    found.starPrecision = *++text == '*';
    if (found.starPrecision)
      ++text;
    else
      for (found.precision = 0; *text >= '0' && *text <= '9'; ++text)
        if (found.precision < 100000000)
          found.precision = found.precision * 10 + (*text - '0');
  }
  found.length = text;
  while (*text == 'h' || *text == 'l' || *text == 'j' || *text == 'z' || *text == 't' ||
         *text == 'L')
    ++text;
  found.letter = *text;
  found.end = *text == 0 ? text : text + 1;
  return found;
}

} // namespace ompspirv
