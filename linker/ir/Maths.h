// Looks things up in the table of include/omp-spirv/Maths.h.
#pragma once

#include "ir/Builtins.h"
#include "omp-spirv/Maths.h"
#include "support/Llvm.h"

namespace ompspirv {

struct MathsFunction {
  enum class Gpu : uint8_t { Processor, Library };
  enum class Cpu : uint8_t { Driver, EachLane, Own };

  StringLiteral name; ///< For `double`.
  Intrinsic::ID intrinsic;
  StringLiteral builtin;
  Gpu onGpu;
  Cpu onCpu;
};

#define OMP_SPIRV_ROW(name, parameters, intrinsic, builtin, gpu, cpu)                              \
  MathsFunction{#name, Intrinsic::intrinsic, #builtin, MathsFunction::Gpu::gpu,                    \
                MathsFunction::Cpu::cpu},
inline constexpr std::array mathsFunctions{OMP_SPIRV_MATHS(OMP_SPIRV_ROW)};
#undef OMP_SPIRV_ROW

/// The first row with that value in the column, or null.
template <class Column, class Value>
const MathsFunction *findMaths(Column MathsFunction::*column, const Value &value) {
  const auto *row =
      find_if(mathsFunctions, [&](const MathsFunction &each) { return each.*column == value; });
  return row != mathsFunctions.end() ? row : nullptr;
}

/// The row of an intrinsic or a built-in, or null.
inline const MathsFunction *findMaths(const Function &function) {
  if (function.isIntrinsic())
    return findMaths(&MathsFunction::intrinsic, function.getIntrinsicID());
  StringRef name = builtinName(function);
  return name.consume_front("ocl_") ? findMaths(&MathsFunction::builtin, name) : nullptr;
}

} // namespace ompspirv
