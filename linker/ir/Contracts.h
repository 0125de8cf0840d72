// What each pass promises to those after it.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Throws `Error` if the module breaks a promise that holds by now. `hasRun` takes a pass's name,
/// and `latest` is the one to blame.
void checkContracts(Module &module, function_ref<bool(StringRef)> hasRun, StringRef latest);

} // namespace ompspirv
