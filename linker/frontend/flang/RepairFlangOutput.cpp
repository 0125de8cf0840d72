// Gives flang's functions the plain form in which clang's adapter can see that a region is only a
// loop: locals in the entry block, no barrier that another follows, and one variable a reduction.
#include "frontend/clang/Clang.h"
#include "frontend/flang/Flang.h"

#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace ompspirv {
namespace {

bool isReduction(const Value *call) { return calleeName(call).contains("_reduce_nowait_v2"); }

void tidyLocals(Function &function) {
  for (AllocaInst *local : instructionsOf<AllocaInst>(function)) {
    if (all_of(local->users(), [local](const User *user) {
          return isa<StoreInst>(user) && user->getOperand(0) != local;
        })) {
      for (User *store : make_early_inc_range(local->users()))
        cast<Instruction>(store)->eraseFromParent();
      local->eraseFromParent();
    } else if (isa<Constant>(local->getArraySize())) {
      local->moveBefore(function.getEntryBlock().begin());
    }
  }
}

/// A reduction waits for what it needs, and flang ends it with a barrier or with the region.
bool isNeedless(const CallInst *barrier) {
  for (const Instruction *next = barrier->getNextNode(); next != nullptr;
       next = next->getNextNode()) {
    if (isa<ReturnInst>(next) || isReduction(next) || calleeName(next) == "__kmpc_barrier")
      return !isa<ReturnInst>(next) || barrier->getFunction()->getName().contains("_omp_outlined");
    const auto *store = dyn_cast<StoreInst>(next);
    // The list of a reduction's variables.
    const bool isListed = store != nullptr && isa<AllocaInst>(store->getValueOperand()) &&
                          isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
    if (next->mayReadOrWriteMemory() && !isListed && calleeName(next) != "__kmpc_global_thread_num")
      return false;
  }
  return false;
}

/// Of a local that gets a constant once: that store.
StoreInst *findFirstValue(Value *local) {
  StoreInst *first = nullptr;
  for (User *user : local->users())
    if (auto *store = dyn_cast<StoreInst>(user);
        store != nullptr && store->hasMetadata(flang::reduction) &&
        store->getPointerOperand() == local && isa<Constant>(store->getValueOperand()))
      first = store;
  return first;
}

/// In `do simd`, flang sums into a variable of the `simd`, and then adds that to the `do`'s.
void mergeSimdVariable(Value *outer) {
  StoreInst *start = findFirstValue(outer);
  SmallVector<StoreInst *> updates;
  for (User *user : outer->users())
    if (auto *store = dyn_cast<StoreInst>(user);
        store != nullptr && store != start && store->getPointerOperand() == outer)
      updates.push_back(store);
  if (start == nullptr || updates.size() != 1)
    return;
  for (Instruction &earlier : *updates.front()->getParent()) {
    if (!isa<LoadInst>(earlier) || !earlier.hasMetadata(flang::reduction) ||
        earlier.getPrevNode() == nullptr || !earlier.comesBefore(updates.front()))
      continue;
    // Flang loads the two variables one after the other.
    Value *inner = earlier.getOperand(0);
    StoreInst *innerStart = findFirstValue(inner);
    if (getLoadStorePointerOperand(earlier.getPrevNode()) != outer || innerStart == nullptr ||
        innerStart->getValueOperand() != start->getValueOperand() ||
        !DominatorTree(*start->getFunction()).dominates(start, innerStart))
      continue;
    Value *folded = updates.front()->getValueOperand();
    updates.front()->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(folded);
    innerStart->eraseFromParent();
    inner->replaceAllUsesWith(outer);
    return;
  }
}

bool isExactArithmetic(const Value *value) {
  const auto *operation = dyn_cast<OverflowingBinaryOperator>(value);
  return operation != nullptr && operation->hasNoSignedWrap() &&
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                      operation->getOpcode());
}

/// Whether it is the counter of a collapsed loop, or exact arithmetic on one. The plugin cuts such
/// a counter from 64 bits, and says that nothing is lost.
bool followsCounter(const Value *value, unsigned depth = 6) {
  if (const auto *cut = dyn_cast<TruncInst>(value))
    return cut->hasNoSignedWrap() && cut->getSrcTy()->isIntegerTy(64);
  return depth != 0 && isExactArithmetic(value) &&
         any_of(cast<User>(value)->operand_values(),
                [depth](const Value *operand) { return followsCounter(operand, depth - 1); });
}

Value *emitWide(IRBuilderBase &builder, Value *value) {
  if (!followsCounter(value))
    return builder.CreateSExt(value, builder.getInt64Ty());
  auto *narrow = cast<Instruction>(value);
  if (isa<TruncInst>(narrow))
    return narrow->getOperand(0);
  Value *left = emitWide(builder, narrow->getOperand(0));
  auto *wide = BinaryOperator::CreateNSW(cast<BinaryOperator>(narrow)->getOpcode(), left,
                                         emitWide(builder, narrow->getOperand(1)));
  return builder.Insert(wide);
}

/// `insert-checks` finds a loop's counters by their stores.
void keepStoresTo(AllocaInst *counter) {
  Instruction *copy = counter->clone();
  copy->insertBefore(counter->getIterator());
  for (User *user : counter->users())
    if (auto *store = dyn_cast<StoreInst>(user))
      IRBuilder<>(store).CreateStore(store->getValueOperand(), copy);
}

/// LLVM would forget that a subscript such as `i + 1` cannot wrap round, and work out each address
/// by itself.
void widenSubscripts(Function &function, bool isSanitized) {
  SetVector<AllocaInst *> counters;
  for (StoreInst *store : instructionsOf<StoreInst>(function))
    if (auto *local = dyn_cast<AllocaInst>(store->getPointerOperand());
        local != nullptr && followsCounter(store->getValueOperand()) && isAllocaPromotable(local))
      counters.insert(local);
  if (counters.empty())
    return;
  if (isSanitized)
    for_each(counters, keepStoresTo);
  DominatorTree tree(function);
  PromoteMemToReg(counters.getArrayRef(), tree);
  for (SExtInst *subscript : instructionsOf<SExtInst>(function))
    if (subscript->getType()->isIntegerTy(64) && followsCounter(subscript->getOperand(0))) {
      IRBuilder<> builder(subscript);
      replaceInstruction(subscript, emitWide(builder, subscript->getOperand(0)));
    }
}

} // namespace

void repairFlangOutput(Program &program) {
  for (Function *function : flangFunctions(*program.module)) {
    EliminateUnreachableBlocks(*function);
    for (CallInst *call : instructionsOf<CallInst>(*function))
      if (isReduction(call))
        for (Value *variable : storedElements(call, call->getArgOperand(reductionListIndex(call))))
          mergeSimdVariable(variable);
    for (BasicBlock &block : make_early_inc_range(*function))
      MergeBlockIntoPredecessor(&block);
    tidyLocals(*function);
    widenSubscripts(*function, program.isSanitized);
    // Only one thread runs a kernel's own function.
    const bool isKernel = function->getCallingConv() == CallingConv::SPIR_KERNEL;
    for (CallInst *barrier : callsIn(*function, "__kmpc_barrier"))
      if (isKernel || isNeedless(barrier))
        barrier->eraseFromParent();
  }
}

} // namespace ompspirv
