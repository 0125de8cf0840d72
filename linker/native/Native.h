// From SPIR-V to what a particular device runs.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// The architecture is `sm_` and a number. The entry point has no local-memory parameter: that
/// memory is the launch's dynamic shared memory.
std::string translateToPtx(StringRef spirv, StringRef architecture);

/// Machine code spares the first launch the driver's compiler. Nothing if the CUDA toolkit that
/// libdevice comes from has no `ptxas`, or one that does not know the architecture.
std::optional<std::string> assemblePtx(StringRef ptx, StringRef architecture);

/// With Intel's `ocloc`. Nothing if the device lacks a capability that the module needs.
std::optional<std::string> compileForIntelGpu(StringRef spirv, StringRef device);

/// Replaces the calls that the Khronos translator wrote by NVVM intrinsics and libdevice calls.
void lowerBuiltinsToNvvm(Module &module);
/// Works on the libdevice calls.
void pairSinAndCos(Module &module);
/// Must come after the optimiser, which reshapes loops.
void guardSkippedExits(Module &module);

} // namespace ompspirv
