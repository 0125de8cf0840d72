// Guesses, at the start of a kernel or a region, how long a loop further on will be.
#pragma once

#include "support/Calls.h"

namespace ompspirv {

/// A 64-bit number near what `size` will be for a team in the middle of the launch. Null if that
/// takes more than arithmetic. With a fork, `size` is in its region and the builder is in its
/// caller.
Value *emitEstimate(IRBuilderBase &builder, Value *size, const CallInst *fork = nullptr);

/// The same for the worksharing loop of an anonymous region.
Value *emitLoopSizeEstimate(IRBuilderBase &builder, Function &region,
                            const CallInst *fork = nullptr);

} // namespace ompspirv
