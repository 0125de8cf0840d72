// Runs LLVM's passes with a cost model of the device, which LLVM's SPIR-V target does not have.
#pragma once

#include "omp-spirv/Image.h"
#include "support/Llvm.h"

namespace ompspirv {

/// The most elements that a vector has in SPIR-V.
inline constexpr unsigned longestVector = 16;
/// In a function with this attribute, the vectoriser may join the accesses to a record's members.
inline constexpr StringLiteral joinsAccesses = "omp-spirv-joins-accesses";

/// The pipeline is in the syntax of `opt -passes`. It may also name `simplify`, LLVM's -O2
/// simplification of a function, and `promote-arguments`, argpromotion with a high limit.
void runPasses(Module &module, StringRef pipeline, Shape shape = Shape::Gpu);
/// The same, for passes on one function.
void runPasses(Function &function, StringRef pipeline, Shape shape = Shape::Gpu);

} // namespace ompspirv
