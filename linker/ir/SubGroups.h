// How operations on sub-groups are written in SPIR-V.
//
// SPIR-V's operations take whichever lanes arrive together, which on most GPUs is all that have not
// branched off. NVIDIA's lanes drift apart, and must be told whom to wait for. So each operation
// stands in a function of its own, whose first parameter is that mask. Drivers inline the function
// and drop the mask; our own translators know the function by its name.
#pragma once

#include "support/Calls.h"

namespace ompspirv {

/// The function for a primitive has the primitive's name and this.
inline constexpr StringLiteral maskedSuffix = ".masked";

/// Whether a sub-group has more than one lane.
Value *emitHasSubGroups(IRBuilderBase &builder);

/// The value that the lane `distance` away in the butterfly has. Any scalar of up to 64 bits.
Value *emitShuffle(IRBuilderBase &builder, Value *mask, Value *value, Value *distance);

} // namespace ompspirv
