// Where the threads of a region may go different ways.
#pragma once

#include "support/Calls.h"

namespace ompspirv {

using BlockSet = DenseSet<const BasicBlock *>;

/// The blocks that end in a branch which some threads may take and others not.
BlockSet findDivergentBranches(Function &region);

/// The blocks on the paths that leave `from`, or with `backwards` that lead to it. A path ends
/// before `avoided`. `from` is among them only if a path comes back to it.
BlockSet blocksOnPaths(const BasicBlock *from, const BasicBlock *avoided, bool backwards = false);

} // namespace ompspirv
