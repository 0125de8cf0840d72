// The plugin runs a translator at a kernel's first launch on an NVIDIA or AMD card, since it must
// not load LLVM into the user's process.
#pragma once

#include "support/Llvm.h"

#include <llvm/Support/CommandLine.h>

namespace ompspirv {

/// Options outside this one are hidden.
cl::OptionCategory &translatorOptions();

/// The `main` of `PROGRAM --arch=NAME MODULE.spv -o FILE`.
int runTranslator(int argc, char **argv, StringRef overview,
                  function_ref<std::string(StringRef spirv, StringRef architecture)> translate);

} // namespace ompspirv
