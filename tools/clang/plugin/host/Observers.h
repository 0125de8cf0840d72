#pragma once

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

namespace ompspirv {

/// Whether a call of this function is sure to do what its body here does.
inline bool canSeeInto(const llvm::Function &function) {
  return !function.isDeclarationForLinker() && !function.isInterposable();
}

/// The instructions by which a thread could tell that a device is still at work, or let others
/// tell: all but arithmetic, branches, plain loads and stores, and calls that do only those.
class Observers {
public:
  explicit Observers(const llvm::Module &module) : library(module.getTargetTriple()) {}

  bool includes(const llvm::Instruction &instruction);

private:
  bool isQuiet(const llvm::CallInst &call);

  llvm::TargetLibraryInfoImpl library;
  llvm::DenseMap<const llvm::Function *, bool> hasQuietBody;
};

} // namespace ompspirv
