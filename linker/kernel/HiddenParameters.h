#pragma once

#include "support/Calls.h"

namespace ompspirv {

/// Afterwards only roots call these pure primitives, once for each list of constant arguments and
/// at their start. Other functions get the values as extra parameters.
void passAsParameters(Module &module, ArrayRef<StringRef> primitives,
                      function_ref<bool(const Function &)> isRoot);

} // namespace ompspirv
