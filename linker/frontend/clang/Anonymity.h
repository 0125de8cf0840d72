// The two proofs behind "anonymous", for the threads of a region and for the teams of a kernel.
#pragma once

#include "frontend/clang/Clang.h"

namespace ompspirv {

/// Finds what could tell which thread or team runs it, or how many there are.
class Observers {
public:
  /// An anonymous region does not count, wherever it is forked.
  explicit Observers(Module &module);

  /// What the function does, other than `except`, in words that follow "it". Nothing if it cannot
  /// tell.
  [[nodiscard]] std::optional<std::string> find(const Function &function,
                                                const Instruction *except) const;

private:
  FunctionSet observing;
};

/// Whether a thread or team that gets no iteration of the loop leaves no trace, and none carries
/// state from one iteration to the next. If so, the loop is marked as shared out.
bool markIfOnlyALoop(CallInst *count);

bool isAnonymousFork(const Instruction &instruction);

/// The call that gives the function's share of a loop; or null.
CallInst *findIterationCount(Function &function);

} // namespace ompspirv
