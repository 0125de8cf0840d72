// Spells out the scope and semantics of every atomic, fence and barrier. The back end would emit
// atomic loads and stores as plain ones.
#include "ir/Builtins.h"
#include "spirv/Legalise.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <spirv/unified1/spirv.hpp>

namespace ompspirv {
namespace {

constexpr uint32_t allMemory = uint32_t{spv::MemorySemanticsWorkgroupMemoryMask} |
                               spv::MemorySemanticsCrossWorkgroupMemoryMask;

/// Private memory has no atomics, and needs none.
void makePlain(Instruction *access) {
  if (auto *load = dyn_cast<LoadInst>(access))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *store = dyn_cast<StoreInst>(access))
    store->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *update = dyn_cast<AtomicRMWInst>(access))
    lowerAtomicRMWInst(update);
  else
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(access));
}

void callBuiltin(Instruction *access) {
  Value *address = access->getOperand(isa<StoreInst>(access) ? 1 : 0);
  const unsigned space = address->getType()->getPointerAddressSpace();
  if (space == PrivateSpace)
    return makePlain(access);
  IRBuilder<> builder(access);
  Value *scope = builder.getInt32(space == LocalSpace ? spv::ScopeWorkgroup : spv::ScopeDevice);
  Value *relaxed = builder.getInt32(spv::MemorySemanticsMaskNone);
  if (isa<LoadInst>(access)) {
    replaceInstruction(
        access, emitBuiltin(builder, "AtomicLoad", access->getType(), {address, scope, relaxed}));
  } else if (isa<StoreInst>(access)) {
    replaceInstruction(access, emitBuiltin(builder, "AtomicStore", access->getType(),
                                           {address, scope, relaxed, access->getOperand(0)}));
  } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(access)) {
    Value *old = emitBuiltin(
        builder, "AtomicCompareExchange", swap->getNewValOperand()->getType(),
        {address, scope, relaxed, relaxed, swap->getNewValOperand(), swap->getCompareOperand()});
    for (User *extract : make_early_inc_range(swap->users()))
      replaceInstruction(cast<Instruction>(extract), old);
    swap->eraseFromParent();
  } else {
    setAtomicSyncScopeID(access, access->getContext().getOrInsertSyncScopeID(
                                     space == LocalSpace ? "workgroup" : "device"));
  }
}

} // namespace

void callAtomicBuiltins(Unit &unit) {
  IRBuilder<> builder(unit.module->getContext());
  // Picked first, since replacing a compare-and-swap erases the instructions that take it apart.
  auto picked = instructionsOf<Instruction>(*unit.module);
  erase_if(picked, [](const Instruction *each) {
    return !each->isAtomic() && calleeName(each) != primitive::groupBarrier;
  });
  for (Instruction *instruction : picked) {
    builder.SetInsertPoint(instruction);
    if (const auto *fence = dyn_cast<FenceInst>(instruction)) {
      const uint32_t order = fence->getOrdering() == AtomicOrdering::SequentiallyConsistent
                                 ? spv::MemorySemanticsSequentiallyConsistentMask
                                 : spv::MemorySemanticsAcquireReleaseMask;
      replaceInstruction(instruction, emitBuiltin(builder, "MemoryBarrier", builder.getVoidTy(),
                                                  {builder.getInt32(spv::ScopeDevice),
                                                   builder.getInt32(allMemory | order)}));
    } else if (calleeName(instruction) == primitive::groupBarrier) {
      Value *group = builder.getInt32(spv::ScopeWorkgroup);
      replaceInstruction(
          instruction,
          emitBuiltin(
              builder, "ControlBarrier", builder.getVoidTy(),
              {group, group,
               builder.getInt32(allMemory | spv::MemorySemanticsSequentiallyConsistentMask)}));
    } else {
      callBuiltin(instruction);
    }
  }
}

} // namespace ompspirv
