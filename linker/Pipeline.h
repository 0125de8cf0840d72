// The order of the linker's passes.
#pragma once

#include "kernel/Unit.h"

namespace ompspirv {

struct LinkOptions {
  std::vector<std::string> architectures;
  std::string dumpFolder;
  std::vector<std::string> printAfter; ///< Names of passes, or `all`.
  bool reports = false;
  bool verifiesEach = false; ///< Otherwise only the end of each stage is verified.
};

/// The adapters' passes, and then those that all front ends share.
ArrayRef<Pass<Program>> programPasses();
ArrayRef<Pass<Unit>> kernelPasses();
ArrayRef<Pass<Unit>> spirvPasses();
/// Of all three lists, in order.
std::vector<StringRef> passNames();

/// Throws `Error` unless the module is valid, and keeps the promises of the passes that have run.
void verify(Module &module, function_ref<bool(StringRef)> hasRun, StringRef latest);

void lowerProgram(Program &program, const LinkOptions &options);
void lowerKernel(Unit &unit, const LinkOptions &options);
/// Cuts the kernel down to what every driver with its `features` takes.
void legaliseKernel(Unit &unit, const LinkOptions &options);

} // namespace ompspirv
