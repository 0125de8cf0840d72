// A front end is an adapter from one compiler's output to the fork/join IR of docs/linker.md.
#pragma once

#include "program/Program.h"

namespace ompspirv {

struct FrontEnd {
  /// Reads the bodies of a lazily loaded input, leaving out any that LLVM would refuse.
  llvm::Error (*readBodies)(Module &input);
  /// Describes a function that the compiler made, in the user's terms. Nothing for any other.
  std::optional<std::string> (*describe)(StringRef symbol);
  /// They get the whole program, and add the kernels that they know to it.
  ArrayRef<Pass<Program>> passes;
};

extern const FrontEnd flangFrontEnd;
extern const FrontEnd clangFrontEnd;
extern const FrontEnd hipFrontEnd;

/// Flang's adapter leaves the rest of its work to clang's.
inline constexpr std::array frontEnds{&flangFrontEnd, &clangFrontEnd, &hipFrontEnd};

std::unique_ptr<Module> readInputs(ArrayRef<std::string> paths, LLVMContext &context);

} // namespace ompspirv
