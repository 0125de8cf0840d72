// The `simd` loops whose iterations several GPU threads can share.
#pragma once

#include "support/Calls.h"
#include "support/Loops.h"

#include <llvm/Analysis/IVDescriptors.h>

namespace ompspirv {

/// Its iterations are independent, but for counters that take even steps and for reductions. Only
/// the reductions' results are used afterwards.
struct SimdLoop {
  Loop *loop;
  SmallVector<std::pair<PHINode *, InductionDescriptor>, 1> counters;
  SmallVector<std::pair<PHINode *, RecurrenceDescriptor>, 1> reductions;
  SmallVector<Instruction *> accesses;
};

/// Puts the function's `simd` loops into LLVM's simplified form.
class SimdLoops : public LoopAnalyses {
public:
  explicit SimdLoops(Function &function);

  /// Those that walk through memory in smaller steps than neighbouring threads or teams do.
  SmallVector<SimdLoop, 1> worthSharing();

private:
  std::optional<SimdLoop> describe(Loop &loop);
  [[nodiscard]] bool hasSmallerSteps(const SimdLoop &simd) const;
};

} // namespace ompspirv
