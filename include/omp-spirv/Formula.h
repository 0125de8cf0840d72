// A number that follows from a kernel's arguments by integer arithmetic. The linker writes it into
// the manifest, and the plugin works it out at each launch. Executables store these codes, so they
// only ever grow.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ompspirv {

/// Steps of three numbers each: an operation, the width in bits of its result, and a parameter.
/// They work on a stack, whose values have zeros above their width.
using Formula = std::vector<uint64_t>;

enum class Operation : uint8_t {
  Constant = 0, ///< The parameter.
  Argument = 1, ///< The word that the parameter numbers.
  // Of the top value. For a signed one, here and below, the parameter is the operands' width.
  Resize = 2,
  SignExtend = 3,
  // Of the top two.
  Add = 4,
  Subtract = 5,
  Multiply = 6,
  Divide = 7, ///< By zero gives zero.
  DivideSigned = 8,
  ShiftLeft = 9,
  ShiftRight = 10,
  ShiftRightSigned = 11,
  And = 12,
  Or = 13,
  Xor = 14,
  Equal = 15,
  Less = 16,
  LessSigned = 17,
  // Of the top three.
  Select = 18,
};

inline constexpr size_t mostFormulaSteps = 256;

/// Nothing if the formula is malformed, or names a word that is not there.
std::optional<uint64_t> evaluate(const Formula &formula, std::span<const uint64_t> arguments);

} // namespace ompspirv
