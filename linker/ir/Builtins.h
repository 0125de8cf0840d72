// Calls that LLVM's SPIR-V back end turns into instructions.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// In SPIR-V, the name of every function but the entry point starts with this.
inline constexpr StringLiteral helperPrefix = "fn.";

/// `name` is an instruction without its `Op`, or `ocl_` and a function of OpenCL.std.
CallInst *emitBuiltin(IRBuilderBase &builder, const Twine &name, Type *result,
                      ArrayRef<Value *> arguments);

/// The lanes of a vector, and 1 for anything else.
unsigned widthOf(const Type *type);

/// An integer that SPIR-V lacks, or a floating-point type that can only be carried about.
bool isOddType(const Type *type);

/// The `name` of a function that `emitBuiltin` or the Khronos translator declared; else empty.
StringRef builtinName(const Function &function);

} // namespace ompspirv
