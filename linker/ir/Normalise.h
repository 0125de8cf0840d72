#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Gives a function the one form that the fork/join IR has, whatever compiled it and at whatever
/// level: SPIR's calling convention, no exceptions, no `byval`, and few attributes.
void normaliseFunction(Function &function);

} // namespace ompspirv
