#include "ir/Polls.h"

namespace ompspirv {
namespace {

/// A swap that is tried again with the value that it found.
bool isRetried(const AtomicCmpXchgInst &swap) {
  const auto *expected = dyn_cast<PHINode>(swap.getCompareOperand());
  return expected != nullptr && any_of(expected->incoming_values(), [&](const Value *incoming) {
           const auto *found = dyn_cast<ExtractValueInst>(incoming);
           return found != nullptr && found->getAggregateOperand() == &swap;
         });
}

bool onlySeedsRetry(const LoadInst &load) {
  return load.hasOneUse() && isa<PHINode>(load.user_back()) &&
         any_of(load.user_back()->users(), [](const User *user) {
           const auto *swap = dyn_cast<AtomicCmpXchgInst>(user);
           return swap != nullptr && isRetried(*swap);
         });
}

} // namespace

bool isPoll(const Instruction &instruction) {
  if (instruction.isVolatile() && instruction.mayReadFromMemory() && !isa<StoreInst>(instruction))
    return true;
  // The runtime's atomics name a narrower scope, and it yields for itself.
  if (getAtomicSyncScopeID(&instruction) != SyncScope::System || !instruction.isAtomic())
    return false;
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return !onlySeedsRetry(*load);
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return !isRetried(*swap);
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    // Taking a ticket always gets on; adding nothing is a load in disguise.
    const auto *amount = dyn_cast<Constant>(update->getValOperand());
    const bool counts = is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::FAdd,
                                      AtomicRMWInst::FSub},
                                     update->getOperation()) &&
                        (amount == nullptr || !amount->isZeroValue());
    return !counts && !update->use_empty();
  }
  return isa<FenceInst>(instruction);
}

} // namespace ompspirv
