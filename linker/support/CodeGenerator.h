#pragma once

#include "support/Llvm.h"

#include <llvm/Target/TargetMachine.h>

namespace ompspirv {

/// Sets one of LLVM's command-line options, for the whole process. Some have no other interface.
void setLlvmOption(StringRef name, StringRef value);

/// The target must have been initialised. It never fuses floating-point operations by itself.
std::unique_ptr<TargetMachine> createMachine(const Triple &triple, StringRef processor,
                                             CodeGenOptLevel level,
                                             std::optional<Reloc::Model> relocations = {});
std::string generateCode(TargetMachine &machine, Module &module, CodeGenFileType kind);

} // namespace ompspirv
