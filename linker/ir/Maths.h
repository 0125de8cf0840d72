// Looks things up in the table of include/omp-spirv/Maths.h.
#pragma once

#include "omp-spirv/Maths.h"
#include "support/Llvm.h"

namespace ompspirv {

struct MathsFunction {
  enum class Nvidia : uint8_t { Processor, Library };

  StringLiteral name; ///< For `double`.
  Intrinsic::ID intrinsic;
  StringLiteral builtin;
  Nvidia onNvidia;
};

#define OMP_SPIRV_ROW(name, parameters, intrinsic, builtin, nvidia)                                \
  MathsFunction{#name, Intrinsic::intrinsic, #builtin, MathsFunction::Nvidia::nvidia},
inline constexpr std::array mathsFunctions{OMP_SPIRV_MATHS(OMP_SPIRV_ROW)};
#undef OMP_SPIRV_ROW

/// The first row with that value in the column, or null.
template <class Column, class Value>
const MathsFunction *findMaths(Column MathsFunction::*column, const Value &value) {
  const auto *row =
      find_if(mathsFunctions, [&](const MathsFunction &each) { return each.*column == value; });
  return row != mathsFunctions.end() ? row : nullptr;
}

} // namespace ompspirv
