// Flang gives some variables the wrong data-sharing attribute if no clause names them. By the time
// that it calls LLVM nothing tells those from the ones that a clause does name. So the directive
// gets the clause that OpenMP implies, and is compiled again.
#pragma once

#include "tools/flang/Directives.h"

namespace ompspirv {

/// False if none is missing. Throws where no clause would help.
bool addMissingClauses(llvm::StringRef hlfir, Directives &directives);

} // namespace ompspirv
