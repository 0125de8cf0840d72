#pragma once

#include "support/Calls.h"

namespace ompspirv {

/// Hands the values of these pure primitives down the call graph. Each function for which `isRoot`
/// holds calls them at its start, once for each list of constant arguments. Every other function
/// that needs a value gets it as an extra parameter.
void passAsParameters(Module &module, ArrayRef<StringRef> primitives,
                      function_ref<bool(const Function &)> isRoot);

} // namespace ompspirv
