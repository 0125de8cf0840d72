#pragma once

#include "support/Llvm.h"

#include <llvm/Target/TargetMachine.h>

namespace ompspirv {

/// The target must have been initialised. It never fuses floating-point operations by itself.
std::unique_ptr<TargetMachine> createMachine(const Triple &triple, StringRef processor,
                                             CodeGenOptLevel level);
std::string generateCode(TargetMachine &machine, Module &module, CodeGenFileType kind);

} // namespace ompspirv
