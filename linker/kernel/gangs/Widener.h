// Rewrites one thread's code as a gang's, in place. Uniform instructions stay as they are, and so
// do those that have steps, as the first lane's. The others get vector code before them, and then
// go.
#pragma once

#include "kernel/gangs/Variation.h"
#include "kernel/gangs/Vectors.h"

namespace ompspirv {

class Widener {
public:
  Widener(Gang &gang, const Variation &variation);
  void run();

private:
  /// A vector for each 16 lanes.
  using Wide = SmallVector<Value *, 2>;

  /// The lanes that take part. There is at least one, wherever memory is used.
  struct Mask {
    Wide lanes;
    Value *isFull = nullptr;
  };

  // WidenBranches.cpp
  void enterBlock(BasicBlock &block);
  void startPhi(PHINode &phi);
  void widenBranch(BranchInst &branch, const Loop *repeated);
  void finishPhi(PHINode &phi, const BranchInst *parting);
  Value *emitLastValue(Value *value, const BranchInst &latch, unsigned part);
  Mask maskOf(Wide lanes);
  Value *emitAnyLane(const Wide &lanes);
  Wide emitPhis(Type *type);

  // WidenInstructions.cpp
  void widenInstruction(Instruction &instruction);
  Value *emitVectorForm(Instruction &instruction, unsigned part);
  bool followSteps(Instruction &instruction);
  Wide emitDivision(Instruction &division);
  Wide emitAccess(Instruction &access);
  Wide emitWarpOperation(CallInst &call);
  bool addTogether(AtomicRMWInst &atomic);
  void runLaneByLane(Instruction &instruction);
  // WidenChecks.cpp
  void widenCheck(CallInst &call);

  Wide forEachPart(function_ref<Value *(unsigned part)> emit) const;
  Value *wide(Value *value, unsigned part);
  Wide wide(Value *value);
  /// Whether a value that should have steps does.
  Value *hasSteps(Value *value);

  Gang &gang;
  const Variation &variation;
  IRBuilder<> builder;
  Mask mask;
  DenseMap<const BasicBlock *, Mask> masks;
  DenseMap<const Value *, Wide> vectors;
  DenseMap<const Value *, Value *> stepConditions;
  /// Where steps hold, the vector is seldom needed. So it is made at each use, in this many
  /// instructions, and not kept in registers or across barriers.
  DenseMap<const Value *, unsigned> deferredSizes;
  /// Of each branch at which lanes may part: those that enter the skipped blocks, or go round
  /// again.
  DenseMap<const BranchInst *, Wide> goingOn;
  /// How each block ended, before its code was split into more.
  DenseMap<const BasicBlock *, Instruction *> branches;
  DenseSet<const Loop *> divergentLoops;
  DenseSet<const BranchInst *> alwaysTaken;
  SmallVector<Access> accesses;
  /// A number for each object that checks go to.
  DenseMap<const Value *, uint32_t> checkCaches;
};

} // namespace ompspirv
