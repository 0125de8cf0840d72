// What the linker knows of a kernel beside its code, as attributes of the kernel's function.
// Printed IR carries them, so that a pass can be run on it alone.
#pragma once

#include "program/Program.h"

namespace ompspirv {

void writeKernelFacts(const KernelSource &kernel, Function &entry);
/// Of the functions with the attribute `omp-spirv-kernel`. A fact that is left out has its default.
std::vector<KernelSource> readKernelFacts(Module &module);

} // namespace ompspirv
