// Inlines the runtime's entries that take callbacks, so that those become direct calls, and does
// once the cheap clean-up that every kernel would otherwise repeat.
#include "program/Program.h"
#include "support/Optimiser.h"

namespace ompspirv {

void simplifyProgram(Program &program) {
  Module &module = *program.module;
  forgetInferredAttributes(module);
  runPasses(module, "globaldce,function(sroa<modify-cfg>),always-inline,globaldce,"
                    "function(lower-expect,sroa<modify-cfg>,early-cse,simplifycfg,tailcallelim),"
                    "globaldce");
  forgetInferredAttributes(module);
}

} // namespace ompspirv
