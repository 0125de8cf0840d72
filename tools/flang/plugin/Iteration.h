// What one iteration of a `do concurrent` does with the variables that all iterations share.
#pragma once

#include "Mlir.h"

namespace ompspirv {

struct SharedAccess {
  /// The variable's declaration. Null for a call, which may read any variable that has aliases.
  mlir::Operation *variable;
  /// Such as `%cell%flux`.
  std::string components;
  /// In the loop itself, also for what a procedure does.
  mlir::Operation *statement;
  bool isWrite;
  bool isThroughPointer;

  /// No other iteration comes to these elements by this access.
  bool isOwn = false;
  /// It stores to an element that it has just read.
  bool isUpdate = false;
  /// Every iteration makes it, and at the same elements.
  bool isAlike = false;
  /// Tells `a(i)` from `a(i + 1)`, which are each an iteration's own, and yet meet. Or 0.
  size_t shift = 0;
  /// Stands for the outermost loop round it within the iteration, if there is one.
  const void *innerLoop = nullptr;
};

/// In the order of execution, with those of the subroutines that the loop calls.
SmallVector<SharedAccess> listSharedAccesses(mlir::Operation &loop);

} // namespace ompspirv
