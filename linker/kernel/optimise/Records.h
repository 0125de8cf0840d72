// A loop over an array of records, such as points, pixels or complex numbers, takes steps of
// several elements. It is fastest if it loads whole vectors and sorts the members out in registers.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

inline constexpr uint64_t mostMembers = 8;

/// Calls `vectorise` in a state in which LLVM's vectoriser takes only such loops, unless there are
/// none. Loops that it leaves alone are afterwards as they were.
void vectoriseOverRecords(Module &module, function_ref<void()> vectorise);

} // namespace ompspirv
