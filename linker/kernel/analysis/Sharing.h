// Which memory several work-items can see. The answers are the same before and after
// `placeMemory` acts on them.
#pragma once

#include "kernel/Unit.h"

namespace ompspirv {

/// Whether its address may be stored, or kept by a callee.
bool isCaptured(const AllocaInst *local);

/// Whether `later` may run after `earlier`. In doubt, it may.
bool mayFollow(const Instruction *later, const Instruction *earlier);

/// What each work-item of a group of that size can keep in private memory.
uint64_t privateBudget(const Unit &unit, uint32_t groupSize);

/// The locals of the serial part that a region may touch, smallest first.
SmallVector<AllocaInst *> findLocalsOfRegions(const Unit &unit);
/// The locals that must leave private memory because another work-item may touch them, smallest
/// first within each function.
SetVector<AllocaInst *> findSharedLocals(const Unit &unit);
/// Those that must leave because it is full, once `shared` have gone.
SmallVector<AllocaInst *> findLargeLocals(const Unit &unit, const SetVector<AllocaInst *> &shared);

/// The forks before which the serial part must clear the runtime's state of the region.
SmallVector<CallInst *> forksWithState(const Unit &unit);

/// What the serial part does to memory that is not its work-item's own. Forks are left out.
struct SerialAccesses {
  SerialAccesses(const Unit &unit, Function &serialPart);

  SmallVector<Instruction *> reads;
  /// With atomics, and calls that may write.
  SmallVector<Instruction *> writes;
};

} // namespace ompspirv
