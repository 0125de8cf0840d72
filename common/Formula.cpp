#include "omp-spirv/Formula.h"

#include <array>

namespace ompspirv {
namespace {

using enum Operation;

int64_t asSigned(uint64_t value, uint64_t bits) {
  const uint64_t spare = (64 - bits) % 64;
  return static_cast<int64_t>(value << spare) >> spare;
}

uint64_t apply(Operation operation, uint64_t parameter, const uint64_t *operands) {
  const uint64_t a = operands[0];
  const uint64_t b = operands[1];
  switch (operation) {
  case SignExtend:
    return asSigned(a, parameter);
  case Add:
    return a + b;
  case Subtract:
    return a - b;
  case Multiply:
    return a * b;
  case Divide:
    return b != 0 ? a / b : 0;
  case DivideSigned:
    if (asSigned(b, parameter) == -1)
      return -a;
    return asSigned(b, parameter) != 0 ? asSigned(a, parameter) / asSigned(b, parameter) : 0;
  case ShiftLeft:
    return a << b % 64;
  case ShiftRight:
    return a >> b % 64;
  case ShiftRightSigned:
    return asSigned(a, parameter) >> b % 64;
  case And:
    return a & b;
  case Or:
    return a | b;
  case Xor:
    return a ^ b;
  case Equal:
    return a == b ? 1 : 0;
  case Less:
    return a < b ? 1 : 0;
  case LessSigned:
    return asSigned(a, parameter) < asSigned(b, parameter) ? 1 : 0;
  case Select:
    return a != 0 ? b : operands[2];
  default:
    return a;
  }
}

} // namespace

std::optional<uint64_t> evaluate(const Formula &formula, std::span<const uint64_t> arguments) {
  if (formula.size() % 3 != 0 || formula.size() > 3 * mostFormulaSteps)
    return std::nullopt;
  std::array<uint64_t, mostFormulaSteps + 1> stack; // NOLINT(*-member-init): launches are short.
  size_t depth = 0;
  for (size_t step = 0; step < formula.size(); step += 3) {
    const auto operation = static_cast<Operation>(formula[step]);
    const uint64_t bits = formula[step + 1];
    const uint64_t parameter = formula[step + 2];
    const size_t operands = operation <= Argument     ? 0
                            : operation <= SignExtend ? 1
                            : operation < Select      ? 2
                                                      : 3;
    if (formula[step] > static_cast<uint64_t>(Select) || bits == 0 || bits > 64 ||
        depth < operands || (operation == Argument && parameter >= arguments.size()))
      return std::nullopt;
    stack[depth] = 0;
    depth -= operands;
    const uint64_t result = operation == Constant   ? parameter
                            : operation == Argument ? arguments[parameter]
                                                    : apply(operation, parameter, &stack[depth]);
    stack[depth++] = result & UINT64_MAX >> (64 - bits);
  }
  return depth == 1 ? std::optional(stack.front()) : std::nullopt;
}

} // namespace ompspirv
