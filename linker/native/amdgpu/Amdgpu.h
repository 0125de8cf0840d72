// From SPIR-V to what an AMD card runs.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// The architecture is a processor, such as `gfx90a`. It ends in `:xnack+` for a card that is set
/// to reach the host's ordinary memory.
std::string translateToCodeObject(StringRef spirv, StringRef architecture);
std::string translateToAmdAssembly(StringRef spirv, StringRef architecture);

/// Replaces the calls that the Khronos translator wrote by AMDGPU intrinsics and calls of ocml.
void lowerBuiltinsToAmdgpu(Module &module);
/// Tells the code generator what it must know before it will use the card's atomic instructions.
void allowNativeAtomics(Module &module, bool reachesHostMemory);

} // namespace ompspirv
