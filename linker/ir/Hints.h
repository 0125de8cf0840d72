// SPIR-V from LLVM's back end has no place for `#pragma unroll`, or for a load of what never
// changes. So each is carried as a call to an empty function, which drivers inline away and our own
// translators know by its name.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Before SPIR-V is written.
void writeHints(Module &module);
/// After it has been read back.
void readHints(Module &module);

} // namespace ompspirv
