#include "kernel/analysis/Sharing.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CaptureTracking.h>

namespace ompspirv {
namespace {

// PoCL keeps a whole group's private memory on a stack that can be as small as 2 MB.
constexpr uint64_t groupPrivateBudget = 1 << 20;
constexpr uint64_t gpuThreadPrivateBudget = 8 << 10;
/// The driver sets this much aside for every thread that the device can run at a time.
constexpr uint64_t warpThreadPrivateBudget = 24 << 10;
constexpr uint64_t cpuPrivateBudget = 256 << 10;

SmallVector<AllocaInst *> smallestFirst(SmallVector<AllocaInst *> locals) {
  sort(locals, [](const AllocaInst *a, const AllocaInst *b) { return sizeOf(*a) < sizeOf(*b); });
  return locals;
}

} // namespace

bool isCaptured(const AllocaInst *local) {
  return PointerMayBeCaptured(local, /*ReturnCaptures=*/true, UINT_MAX);
}

bool mayFollow(const Instruction *later, const Instruction *earlier) {
  return isPotentiallyReachable(earlier->getNextNode(), later);
}

uint64_t privateBudget(const Unit &unit, uint32_t groupSize) {
  if (unit.hasWarps())
    return warpThreadPrivateBudget;
  return std::min(groupPrivateBudget / groupSize, gpuThreadPrivateBudget);
}

SmallVector<AllocaInst *> findLocalsOfRegions(const Unit &unit) {
  DenseSet<const Value *> passed;
  const SmallVector<CallInst *> forks = unit.forks();
  for (const CallInst *fork : forks)
    for (const Value *argument : fork->args())
      if (argument->getType()->isPointerTy()) {
        SmallVector<const Value *> objects;
        getUnderlyingObjects(argument, objects, nullptr, /*MaxLookup=*/0);
        passed.insert_range(objects);
      }
  SmallVector<AllocaInst *> locals = smallestFirst(localsOf(*unit.entry));
  erase_if(locals, [&](const AllocaInst *local) {
    return !passed.contains(local) && (forks.empty() || !isCaptured(local));
  });
  return locals;
}

SetVector<AllocaInst *> findSharedLocals(const Unit &unit) {
  // A gang keeps addresses in vectors of integers, which suits global memory best.
  if (!unit.isGpu() && !unit.plan.hasGangs())
    return {};
  SetVector<AllocaInst *> shared(from_range, findLocalsOfRegions(unit));
  if (!unit.isGpu())
    return shared;

  // A thread can hand another the address of its own variable only if the two wait for each other.
  for (Function *waiting : directCallers(*unit.module, {primitive::barrier, primitive::yield}))
    if (waiting != unit.entry)
      shared.insert_range(make_filter_range(localsOf(*waiting), isCaptured));
  return shared;
}

SmallVector<AllocaInst *> findLargeLocals(const Unit &unit, const SetVector<AllocaInst *> &shared) {
  uint64_t left = unit.isGpu() ? privateBudget(unit, unit.variant.maxThreads) : cpuPrivateBudget;
  SmallVector<AllocaInst *> large;
  for (AllocaInst *local : smallestFirst(instructionsOf<AllocaInst>(*unit.module))) {
    if (shared.contains(local))
      continue;
    if (sizeOf(*local) > left)
      large.push_back(local);
    else
      left -= sizeOf(*local);
  }
  return large;
}

SmallVector<CallInst *> forksWithState(const Unit &unit) {
  FunctionSet users;
  for (CallInst *call : callsTo(*unit.module, primitive::teamVariable))
    if (constantArgument(call, 0) < static_cast<uint32_t>(TeamVariable::Votes))
      users.insert(call->getFunction());
  users = withCallers(users);
  SmallVector<CallInst *> forks = unit.forks();
  erase_if(forks, [&](const CallInst *fork) { return !users.contains(fork->getCalledFunction()); });
  return forks;
}

SerialAccesses::SerialAccesses(const Unit &unit, Function &serialPart) {
  SetVector<AllocaInst *> leaving = findSharedLocals(unit);
  leaving.insert_range(findLargeLocals(unit, leaving));
  const auto isPrivate = [&](Value *address) {
    auto *local = dyn_cast<AllocaInst>(getUnderlyingObject(address));
    return local != nullptr && !leaving.contains(local);
  };
  for (Instruction &instruction : instructions(serialPart)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    // No other thread of the team runs during the serial part, so a yield there does nothing.
    if (!instruction.mayReadOrWriteMemory() || isa<AssumeInst, NoAliasScopeDeclInst>(instruction) ||
        (call != nullptr && call->hasFnAttr(attribute::region)) ||
        is_contained({primitive::yield.name, primitive::loopSize.name, primitive::regionSize.name,
                      primitive::shuffleXor.name},
                     calleeName(&instruction)))
      continue;
    const auto *block = dyn_cast<MemIntrinsic>(&instruction);
    Value *address =
        block != nullptr ? block->getRawDest() : getLoadStorePointerOperand(&instruction);
    if (address != nullptr && isPrivate(address)) {
      if (isa<MemTransferInst>(instruction))
        reads.push_back(&instruction);
    } else {
      (instruction.mayWriteToMemory() || instruction.isAtomic() ? writes : reads)
          .push_back(&instruction);
    }
  }
}

} // namespace ompspirv
