// The adapter for HIP. Clang writes a HIP program's device code as it writes OpenMP's, so the clang
// adapter runs first: it repairs the IR and lowers `__shared__`. What is left is the kernels.
// Thread numbers, barriers and shuffles are calls of the device runtime, which hip/include makes.
#pragma once

#include "program/Program.h"

namespace ompspirv {

llvm::Error readHipInput(Module &input);
void describeHipKernels(Program &program);

/// What only the input shows of a kernel, as metadata: the number in its `__launch_bounds__` or 0,
/// then a size and an alignment for each parameter. The size is 0 unless a struct is passed by
/// value.
inline constexpr StringLiteral hipKernelNote = "omp_spirv.hip_kernel";

} // namespace ompspirv
