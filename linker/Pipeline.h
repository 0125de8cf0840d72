// The order of the linker's passes.
#pragma once

#include "program/Program.h"

namespace ompspirv {

struct LinkOptions {
  std::vector<std::string> architectures;
  std::string dumpFolder;
  std::vector<std::string> printAfter; ///< Names of passes, or `all`.
  bool reports = false;
  bool verifiesEach = false; ///< Otherwise only what is about to be emitted is verified.
};

bool isPassName(StringRef name);

void lowerProgram(Program &program, const LinkOptions &options);

/// Best first. Their code is added to `image`.
std::vector<Variant> compileKernel(const Program &program, const KernelSource &source, Shape shape,
                                   const LinkOptions &options, ImageWriter &image);

} // namespace ompspirv
