// Small pieces of a gang's vector code.
#pragma once

#include "kernel/gangs/Gang.h"

namespace ompspirv {

/// Pointers are kept as integers, since SPIR-V has no vector of them.
Type *laneTypeOf(Type *type);
VectorType *vectorOf(Type *type);
/// Of the lanes `firstLane` and up: `start` plus the lane's number times `step`.
Value *emitRamp(IRBuilderBase &builder, Value *start, int64_t step, unsigned firstLane = 0);
Value *emitAny(IRBuilderBase &builder, Value *mask);
Value *emitAll(IRBuilderBase &builder, Value *mask);

/// A load or store by one vector's lanes.
struct Access {
  /// The general way: a call that takes each lane's address.
  CallInst *call;
  /// If the addresses have steps: the first lane's, their size, and whether they really do.
  WeakTrackingVH start = nullptr;
  int64_t step = 0;
  WeakTrackingVH hasSteps = nullptr;
  WeakTrackingVH isFull = nullptr;
  bool isInTeamMemory = false;
  Align alignment;
};

/// For a load, `stored` is null. Some lane of the gang takes part, but maybe none of this vector.
CallInst *emitGeneralAccess(IRBuilderBase &builder, Type *element, Align alignment,
                            Value *addresses, Value *mask, Value *stored);
/// For lanes that all take part, at addresses that have these steps.
Value *emitSteppedAccess(IRBuilderBase &builder, Type *element, Align alignment, Value *start,
                         int64_t step, Value *stored);
/// Puts quicker ways beside the general ones, or in their place.
void addQuickAccesses(ArrayRef<Access> accesses);

} // namespace ompspirv
