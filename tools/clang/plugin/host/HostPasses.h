// Passes over the host's IR, for what the syntax tree cannot express. Each file gives its reason.
#pragma once

#include <llvm/IR/Module.h>

namespace ompspirv {

void isolateHostVersions(llvm::Module &module);
void queueRegions(llvm::Module &module);

} // namespace ompspirv
