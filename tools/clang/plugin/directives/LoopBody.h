#pragma once

#include "Clang.h"

namespace ompspirv {

/// What the body of a loop construct is seen to do. Where that is unclear, each answer is the one
/// that allows less.
struct LoopBody {
  explicit LoopBody(clang::OMPLoopDirective &loop);

  /// It may wait for another iteration, or ask which thread runs it.
  bool mayWaitOrAsk = false;
  /// An iteration writes only its own variables, reductions, and the counter's element of arrays of
  /// which no iteration uses another element. Different names are taken for different memory.
  bool keepsIterationsApart = true;
};

} // namespace ompspirv
