// From SPIR-V to what an NVIDIA card runs.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// The architecture is `sm_` and a number.
std::string translateToPtx(StringRef spirv, StringRef architecture);

/// Replaces the calls that the Khronos translator wrote by NVVM intrinsics and libdevice calls.
void lowerBuiltinsToNvvm(Module &module);
/// Works on the libdevice calls.
void pairSinAndCos(Module &module);
/// Tells the optimiser.
void chooseUnrolling(Module &module);
/// Works on the optimised kernel.
void widenMasks(Module &module);
/// Must come after the optimiser, which reshapes loops.
void guardSkippedExits(Module &module);
std::string spellOutNarrowStores(StringRef ptx);

} // namespace ompspirv
