// Replaces the calls that the Khronos translator writes for SPIR-V's built-ins by instructions, a
// vendor's intrinsics and calls of its maths library.
#pragma once

#include "ir/Maths.h"
#include "support/Calls.h"

namespace ompspirv {

enum class GridNumber : uint8_t { WorkItem, Group, GroupCount, GroupSize };

/// What differs between the vendors.
struct Dialect {
  StringRef groupScope;
  StringRef deviceScope;
  /// Tests whether a generic pointer leads to the thread's own stack.
  Intrinsic::ID isPrivate;
  /// Of OpenCL.std's `native_NAME`, for `float`.
  Intrinsic::ID (*approximationOf)(StringRef name);
  std::string (*libraryName)(const MathsFunction &maths, bool isFloat);
  /// The upper half of the product of two unsigned 64-bit numbers.
  Value *(*emitHighProduct)(IRBuilderBase &builder, Value *a, Value *b);
  /// In the first dimension, as an integer of any width.
  Value *(*emitGridNumber)(IRBuilderBase &builder, GridNumber number);
  Value *(*emitSubGroupSize)(IRBuilderBase &builder);
  /// It must also order the group's accesses to all memory.
  Value *(*emitGroupBarrier)(IRBuilderBase &builder);
};

using Replacement = function_ref<Value *(IRBuilderBase &builder, CallInst &call)>;

/// For an operation on sub-groups, which stands in the function that ir/SubGroups.h describes. This
/// must come before `lowerBuiltins`.
void lowerMasked(Module &module, const KnownFunction &primitive, Replacement emit);
void lowerBuiltins(Module &module, const Dialect &dialect);

} // namespace ompspirv
