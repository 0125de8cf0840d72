#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Whether a user's thread could be watching for another thread's write with this instruction. An
/// atomic update is not, nor is the compare-and-swap loop that implements one.
bool isPoll(const Instruction &instruction);

} // namespace ompspirv
