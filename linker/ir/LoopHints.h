// LLVM's back end gives SPIR-V for kernels no place for `#pragma unroll`. So a loop carries it as a
// call to an empty function, which drivers inline away and the translator to PTX knows by its name.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Before SPIR-V is written.
void writeLoopHints(Module &module);
/// After it has been read back.
void readLoopHints(Module &module);

} // namespace ompspirv
