// A team's gangs take turns, as single threads do in `ResumedInTurn`. They nearly always wait at
// the same barrier, so the code from each barrier on gets a loop over the gangs of its own.
#include "kernel/gangs/Variation.h"
#include "kernel/memory/Memory.h"
#include "kernel/regions/Suspension.h"

#include <llvm/ADT/DepthFirstIterator.h>

namespace ompspirv {
namespace {

/// Up to here, what gangs save stays in private memory, which LLVM knows that nothing else touches.
constexpr uint64_t privateFrameBudget = 128 << 10;

/// Memory holds no vectors of truth values.
AllocaInst *saveMaskAsBytes(AllocaInst *slot) {
  Type *type = slot->getAllocatedType();
  if (!type->isVectorTy() || !type->isIntOrIntVectorTy(1))
    return slot;
  AllocaInst *bytes = createLocal(*slot->getFunction(), type->getWithNewBitWidth(8));
  for (User *user : make_early_inc_range(slot->users())) {
    auto *access = cast<Instruction>(user);
    IRBuilder<> builder(access);
    if (isa<StoreInst>(access))
      builder.CreateStore(builder.CreateSExt(access->getOperand(0), bytes->getAllocatedType()),
                          bytes);
    replaceInstruction(access, isa<StoreInst>(access) ? nullptr
                                                      : builder.CreateIsNeg(builder.CreateLoad(
                                                            bytes->getAllocatedType(), bytes)));
  }
  slot->eraseFromParent();
  return bytes;
}

uint64_t layOut(ArrayRef<AllocaInst *> slots,
                function_ref<void(AllocaInst *, uint64_t offset)> place) {
  uint64_t used = 0;
  for (AllocaInst *slot : slots) {
    const Align alignment = std::min(slot->getAlign(), Align(scratchAlignment));
    for (User *user : slot->users())
      if (isa<LoadInst, StoreInst>(user))
        setLoadStoreAlignment(user, std::min(getLoadStoreAlignment(user), alignment));
    const uint64_t offset = alignTo(used, alignment);
    used = offset + sizeOf(*slot);
    place(slot, offset);
  }
  return alignTo(std::max<uint64_t>(used, 1), scratchAlignment);
}

/// Where a step keeps what lasts to the next. Its last three parameters are the gang's own frame,
/// the team's frame as the last round left it, and the team's for the next round.
struct Frames {
  explicit Frames(const Resumable &step) {
    Function &function = *step.function;
    const auto at = [&function](Instruction *place, unsigned frame, uint64_t offset) {
      IRBuilder<> builder(place);
      return builder.CreateInBoundsPtrAdd(function.getArg(function.arg_size() - 3 + frame),
                                          builder.getInt64(offset));
    };
    SmallVector<AllocaInst *> own;
    SmallVector<AllocaInst *> shared;
    for (AllocaInst *slot : step.lasting)
      (slot->hasMetadata(savedValueNote) ? shared : own).push_back(saveMaskAsBytes(slot));
    sort(own, [](const AllocaInst *a, const AllocaInst *b) { return sizeOf(*a) > sizeOf(*b); });
    gangBytes = layOut(own, [&](AllocaInst *slot, uint64_t offset) {
      replaceInstruction(slot,
                         at(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), 0, offset));
    });
    teamBytes = layOut(shared, [&](AllocaInst *slot, uint64_t offset) {
      for (Use &use : make_early_inc_range(slot->uses()))
        use.set(at(cast<Instruction>(use.getUser()), isa<LoadInst>(use.getUser()) ? 1 : 2, offset));
    });
  }

  uint64_t gangBytes;
  uint64_t teamBytes;
};

/// For each state that gets a copy of its code, the states that can follow it. None gets one if
/// that would grow the code too much, as when many barriers can be skipped.
MapVector<ConstantInt *, SmallVector<ConstantInt *>> findTransitions(const Resumable &step) {
  constexpr size_t mostGrowth = 2;
  MapVector<ConstantInt *, SmallVector<ConstantInt *>> transitions;
  size_t size = 0;
  const auto follow = [&](ConstantInt *state, BasicBlock *start) {
    for (BasicBlock *block : depth_first(start)) {
      size += block->size();
      if (const int exit = step.machine.nextState->getBasicBlockIndex(block); exit >= 0)
        transitions[state].push_back(
            cast<ConstantInt>(step.machine.nextState->getIncomingValue(exit)));
    }
  };
  follow(ConstantInt::get(Type::getInt32Ty(step.function->getContext()), threadStarts),
         step.machine.dispatch->getDefaultDest());
  for (const SwitchInst::CaseHandle &each : step.machine.dispatch->cases())
    follow(each.getCaseValue(), each.getCaseSuccessor());
  if (size > mostGrowth * step.function->getInstructionCount())
    transitions.clear();
  return transitions;
}

/// Emits `do body while (what it gives)`, and leaves the builder after it.
void emitLoop(IRBuilderBase &builder, function_ref<Value *()> emitBody) {
  Instruction *next = &*builder.GetInsertPoint();
  BasicBlock *body = next->getParent()->splitBasicBlock(next);
  BasicBlock *after = body->splitBasicBlock(next);
  Instruction *end = body->getTerminator();
  builder.SetInsertPoint(end);
  Value *again = emitBody();
  ReplaceInstWithInst(end, BranchInst::Create(body, after, again));
  builder.SetInsertPoint(next);
}

class Scheduler {
public:
  Scheduler(Unit &unit, IRBuilderBase &builder, const Gang &gang, ArrayRef<Value *> arguments)
      : unit(unit), builder(builder), function(*builder.GetInsertBlock()->getParent()),
        word(builder.getInt32Ty()), arguments(arguments), mostGangs(gang.mostGangs()),
        gangs(builder.CreateLShr(
            builder.CreateAdd(arguments.back(), builder.getInt32(gang.width - 1)),
            Log2_32(gang.width))),
        current(createLocal(function, word)) {}

  void runEachToItsEnd(Function *region) {
    forEachGang([&] {
      call(region, {});
      advance();
    });
  }

  /// The team has one state, so the rounds follow each other as the barriers do in the source.
  void runTogether(const Resumable &step) {
    placeFrames(step);
    AllocaInst *state = createLocal(function, word);
    const auto runRound = [&](Value *from) {
      forEachGang([&] {
        builder.CreateStore(takeStep(step, from), state);
        advance();
      });
      builder.CreateMemCpy(teamFrames[0], Align(), teamFrames[1], Align(), sizeOf(*teamFrames[0]));
      return load(state);
    };
    const auto transitions = findTransitions(step);
    if (transitions.empty()) {
      builder.CreateStore(builder.getInt32(threadStarts), state);
      return emitLoop(builder, [&] {
        return builder.CreateICmpNE(runRound(load(state)), builder.getInt32(threadDone));
      });
    }
    Instruction *next = &*builder.GetInsertPoint();
    BasicBlock *before = next->getParent();
    BasicBlock *after = before->splitBasicBlock(next);
    DenseMap<Value *, BasicBlock *> rounds{{builder.getInt32(threadDone), after}};
    for (ConstantInt *from : make_first_range(transitions))
      rounds[from] = addBlockBefore(after);
    before->getTerminator()->setSuccessor(0, rounds[transitions.front().first]);
    for (const auto &[from, following] : transitions) {
      builder.SetInsertPoint(rounds[from]->getTerminator());
      SwitchInst *choice = builder.CreateSwitch(runRound(from), rounds[following.front()]);
      for (ConstantInt *to : drop_begin(following))
        choice->addCase(to, rounds[to]);
      choice->getNextNode()->eraseFromParent();
    }
    builder.SetInsertPoint(next);
  }

  /// Each gang has a state. Neighbours in the same one share a loop.
  void runApart(const Resumable &step) {
    placeFrames(step);
    // One more, which no gang is in, ends the last such loop.
    AllocaInst *states = createLocal(function, ArrayType::get(word, mostGangs + 1));
    AllocaInst *unfinished = createLocal(function, word);
    const auto state = [&] { return builder.CreateGEP(word, states, load(current)); };
    forEachGang([&] {
      builder.CreateStore(builder.getInt32(threadStarts), state());
      advance();
    });
    builder.CreateStore(builder.getInt32(~0U), state());
    const auto runAlike = [&](Value *from) {
      emitLoop(builder, [&] {
        Value *next = takeStep(step, from);
        builder.CreateStore(next, state());
        builder.CreateStore(builder.CreateOr(load(unfinished), builder.CreateXor(next, threadDone)),
                            unfinished);
        advance();
        return builder.CreateICmpEQ(load(state()), from);
      });
    };
    emitLoop(builder, [&] {
      builder.CreateStore(builder.getInt32(0), unfinished);
      forEachGang([&] { dispatch(step, load(state()), runAlike); });
      return builder.CreateIsNotNull(load(unfinished));
    });
  }

  SmallVector<CallInst *> calls;

private:
  Value *load(Value *address) { return builder.CreateLoad(word, address); }
  void advance() {
    builder.CreateStore(builder.CreateNSWAdd(load(current), builder.getInt32(1)), current);
  }

  void forEachGang(function_ref<void()> emitSome) {
    builder.CreateStore(builder.getInt32(0), current);
    emitLoop(builder, [&] {
      emitSome();
      return builder.CreateICmpULT(load(current), gangs);
    });
  }

  CallInst *call(Function *callee, ArrayRef<Value *> more) {
    SmallVector<Value *> all(arguments);
    Value *number = load(current);
    builder.CreateAssumption(builder.CreateICmpULT(number, builder.getInt32(mostGangs)));
    all[all.size() - 2] = number;
    append_range(all, more);
    return calls.emplace_back(emitCall(builder, callee, all));
  }

  void placeFrames(const Resumable &step) {
    const Frames sizes(step);
    frameBytes = sizes.gangBytes;
    const uint64_t bytes = frameBytes * mostGangs;
    const Align alignment(scratchAlignment);
    frames = bytes <= privateFrameBudget ? createLocal(function, bytes, alignment)
                                         : allocateForTeam(unit, builder, bytes, alignment);
    for (AllocaInst *&frame : teamFrames)
      frame = createLocal(function, sizes.teamBytes, alignment);
  }

  Value *takeStep(const Resumable &step, Value *from) {
    Value *offset = builder.CreateMul(builder.CreateZExt(load(current), builder.getInt64Ty()),
                                      builder.getInt64(frameBytes));
    return call(step.function,
                {from, builder.CreateInBoundsPtrAdd(frames, offset), teamFrames[0], teamFrames[1]});
  }

  /// Leaves the builder in it.
  BasicBlock *addBlockBefore(BasicBlock *after) {
    BasicBlock *block = BasicBlock::Create(word->getContext(), "gangs", after->getParent(), after);
    builder.SetInsertPoint(BranchInst::Create(after, block));
    return block;
  }

  void dispatch(const Resumable &step, Value *state, function_ref<void(Value *from)> emitSteps) {
    Instruction *next = &*builder.GetInsertPoint();
    BasicBlock *before = next->getParent();
    BasicBlock *after = before->splitBasicBlock(next);
    const auto transitions = findTransitions(step);
    SwitchInst *choice = SwitchInst::Create(state, addBlockBefore(after), 0);
    ReplaceInstWithInst(before->getTerminator(), choice);
    emitSteps(transitions.empty() ? state : builder.getInt32(threadStarts));
    for (ConstantInt *from : make_first_range(transitions))
      if (!from->equalsInt(threadStarts)) {
        choice->addCase(from, addBlockBefore(after));
        emitSteps(from);
      }
    choice->addCase(builder.getInt32(threadDone), addBlockBefore(after));
    advance();
    builder.SetInsertPoint(next);
  }

  Unit &unit;
  IRBuilderBase &builder;
  Function &function;
  Type *word;
  ArrayRef<Value *> arguments;
  unsigned mostGangs;
  Value *gangs;
  AllocaInst *current;
  Value *frames = nullptr;
  uint64_t frameBytes = 0;
  std::array<AllocaInst *, 2> teamFrames{};
};

} // namespace

void findWhatGangsShare(Gang &gang) {
  if (!gang.hasBarriers)
    return;
  const Variation variation(gang, Variation::Across::Team);
  gang.staysTogether =
      all_of(callsIn(*gang.function, primitive::barrier),
             [&](const CallInst *barrier) { return variation.isRunByAll(barrier->getParent()); });
  for (Instruction &value : instructions(*gang.function))
    if (gang.staysTogether && variation.isUniform(&value) && !value.getType()->isVoidTy())
      value.setMetadata(savedValueNote, MDNode::get(value.getContext(), {}));
}

void runGangs(Unit &unit, IRBuilderBase &builder, Gang &gang, ArrayRef<Value *> arguments) {
  Scheduler scheduler(unit, builder, gang, arguments);
  if (!gang.hasBarriers) {
    scheduler.runEachToItsEnd(gang.function);
  } else {
    Type *frame = builder.getPtrTy();
    const Resumable step = makeResumable(*gang.function, {frame, frame, frame});
    if (gang.staysTogether)
      scheduler.runTogether(step);
    else
      scheduler.runApart(step);
  }
  for (CallInst *call : scheduler.calls)
    inlineCall(call);
}

} // namespace ompspirv
