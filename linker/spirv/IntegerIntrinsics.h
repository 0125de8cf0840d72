#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Computes an integer intrinsic, of any width, with plain instructions. Null if it is not one.
Value *emitIntegerIntrinsic(IRBuilderBase &builder, IntrinsicInst &call);

} // namespace ompspirv
