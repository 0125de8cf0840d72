// What only the text of a Fortran program tells.
#pragma once

#include "Plugin.h"

namespace ompspirv {

/// The sources and module files that flang has read.
inline StringSet<> filesRead;

/// Whether the `do concurrent` at this `file:line` names the variable in `shared`.
bool isDeclaredShared(StringRef place, StringRef variable);
/// Whether a subroutine's interface shows that it cannot change this argument. `symbol` is flang's
/// name for the subroutine.
bool isInput(StringRef symbol, unsigned argument);

} // namespace ompspirv
