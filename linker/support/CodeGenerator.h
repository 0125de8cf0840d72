#pragma once

#include "support/Llvm.h"

#include <llvm/Target/TargetMachine.h>

namespace ompspirv {

/// For what LLVM takes only from its command line. It holds for the whole process.
void setLlvmOption(StringRef name, StringRef value);

/// The target must have been initialised. It never fuses floating-point operations by itself.
std::unique_ptr<TargetMachine> createMachine(const Triple &triple, StringRef processor,
                                             CodeGenOptLevel level);
std::string generateCode(TargetMachine &machine, Module &module, CodeGenFileType kind);

} // namespace ompspirv
