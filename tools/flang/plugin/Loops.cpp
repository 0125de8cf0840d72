// On a device, LLVM gives every worksharing loop one schedule, and drops `ordered` and the barrier
// at its end. Here a loop keeps its clauses, and stays in its function.
#include "Plugin.h"
#include "omp-spirv/Flang.h"
#include "omp-spirv/Primitives.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace ompspirv;
using omp::OMPScheduleType;
using omp::WorksharingLoopType;

namespace {

/// The numbers of iterations of the loops that were collapsed into each one, outermost first.
DenseMap<const CanonicalLoopInfo *, SmallVector<Value *>> collapsedTrips;

/// LLVM would count the iterations of a whole nest in the type of its counters.
void widen(CanonicalLoopInfo &loop, Instruction *beforeNest) {
  IRBuilder<> builder(beforeNest);
  Type *word = builder.getInt64Ty();
  auto *turn = cast<PHINode>(loop.getIndVar());
  Type *narrow = turn->getType();
  if (narrow->getIntegerBitWidth() >= word->getIntegerBitWidth())
    return;
  Instruction *test = &loop.getCond()->front();
  auto *next = cast<Instruction>(turn->getIncomingValueForBlock(loop.getLatch()));
  test->setOperand(1, builder.CreateZExt(test->getOperand(1), word));
  turn->mutateType(word);
  turn->setIncomingValueForBlock(loop.getPreheader(), builder.getInt64(0));
  next->mutateType(word);
  next->setOperand(1, builder.getInt64(1));
  builder.SetInsertPoint(loop.getBody(), loop.getBody()->begin());
  Value *own = builder.CreateTrunc(turn, narrow, "", /*IsNUW=*/true, /*IsNSW=*/true);
  turn->replaceUsesWithIf(own, [&](Use &use) {
    return !is_contained<const Value *>({test, next, own}, use.getUser());
  });
  // The program's counter is `turn * step + start`. LLVM has taken `stop - start` to fit its type.
  for (User *user : own->users())
    if (auto *span = cast<Instruction>(user); span->getOpcode() == Instruction::Mul &&
                                              span->hasOneUse() &&
                                              isa<AddOperator>(span->user_back())) {
      span->setHasNoSignedWrap();
      span->user_back()->setHasNoSignedWrap();
    }
}

/// LLVM gets the counters by dividing the iteration's number, starting with the innermost.
void markCounters(IRBuilderBase &builder, Instruction *iteration, ArrayRef<Value *> trips) {
  if (trips.size() < 2 || trips.size() > maxCollapse)
    return;
  Type *word = builder.getInt64Ty();
  SmallVector<Value *> arguments{builder.CreateZExt(iteration, word), builder.getInt32(0)};
  for (Value *each : trips)
    arguments.push_back(builder.CreateZExt(each, word));
  arguments.resize(2 + maxCollapse, builder.getInt64(1));
  const FunctionCallee counter = iteration->getModule()->getOrInsertFunction(
      flang::counter,
      FunctionType::get(word, map_to_vector(arguments, std::mem_fn(&Value::getType)), false));
  const auto replace = [&](Value *old, unsigned level) {
    arguments[1] = builder.getInt32(level);
    old->replaceAllUsesWith(
        builder.CreateTrunc(builder.CreateCall(counter, arguments), old->getType()));
  };
  const auto findUser = [](Value *value, unsigned opcode) {
    return *find_if(value->users(),
                    [&](User *user) { return Operator::getOpcode(user) == opcode; });
  };
  Value *rest = iteration;
  for (unsigned level = trips.size() - 1; level > 0; --level) {
    replace(findUser(rest, Instruction::URem), level);
    rest = findUser(rest, Instruction::UDiv);
  }
  replace(rest, 0);
}

/// Wraps a loop in the loops that hand out its iterations, from the outside in.
class LoopSharer {
public:
  LoopSharer(CanonicalLoopInfo &loop, InsertPoint locals, const DebugLoc &location)
      : loop(loop), locals(locals), builder(loop.getPreheader()->getTerminator()),
        type(loop.getIndVarType()), trips(loop.getTripCount()), done(loop.getExit()),
        first(number(0)), count(trips), step(number(1)) {
    builder.SetCurrentDebugLocation(location);
    ranLast = createLocal(locals, builder.getInt32Ty());
    builder.CreateStore(builder.getInt32(0), ranLast);
    goOnIf(builder.CreateIsNotNull(trips));
  }

  void shareByDefault(flang::Sharing sharing) {
    const Share share = offerRange();
    count = call(flang::share + ("i" + Twine(type->getIntegerBitWidth())), type,
                 {builder.getInt32(static_cast<uint32_t>(sharing)), share.isLast, share.lower,
                  share.upper, share.stride});
    first = builder.CreateLoad(type, share.lower);
    step = builder.CreateLoad(type, share.stride);
  }

  /// Without a chunk, each team gets one block.
  void shareChunksAmongTeams(Value *chunk) {
    const Share share = offerRange();
    callRuntime("distribute_static_init",
                {schedule(chunk != nullptr ? OMPScheduleType::BaseDistributeChunked
                                           : OMPScheduleType::BaseDistribute,
                          distributeOffset),
                 share.isLast, share.lower, share.upper, share.stride, number(1), size(chunk)});
    readRange(share);
    Value *stride = builder.CreateLoad(type, share.stride);
    Value *next = createLocal(locals, type);
    builder.CreateStore(first, next);
    BasicBlock *top = startBlock();
    first = builder.CreateLoad(type, next);
    builder.CreateStore(builder.CreateAdd(first, stride), next);
    goOnIf(builder.CreateICmpULT(first, trips));
    count = builder.CreateBinaryIntrinsic(Intrinsic::umin, count, builder.CreateSub(trips, first));
    done = top;
  }

  void shareChunksAmongThreads(OMPScheduleType kind, Value *chunk, bool isOrdered) {
    const Share share = offerRange();
    callRuntime("dispatch_init",
                {schedule(kind, isOrdered ? orderedOffset : unorderedOffset), first,
                 builder.CreateLoad(type, share.upper), number(1), size(chunk)});
    BasicBlock *top = startBlock();
    goOnIf(builder.CreateIsNotNull(
        callRuntime("dispatch_next", {share.isLast, share.lower, share.upper, share.stride},
                    builder.getInt32Ty())));
    readRange(share);
    done = top;
    if (isOrdered) {
      const IRBuilderBase::InsertPointGuard guard(builder);
      builder.SetInsertPoint(loop.getLatch()->getTerminator());
      callRuntime("dispatch_fini", {});
    }
  }

  /// Makes the loop itself run the share that has been cut out.
  void finish(ArrayRef<Value *> collapsed) {
    auto *turn = cast<PHINode>(loop.getIndVar());
    BasicBlock *body = loop.getBody();
    BasicBlock *latch = loop.getLatch();
    PHINode *iteration = PHINode::Create(type, 2, "iteration", std::next(turn->getIterator()));
    turn->replaceUsesWithIf(iteration, [&](Use &use) {
      return !is_contained({loop.getCond(), latch}, cast<Instruction>(use.getUser())->getParent());
    });
    iteration->addIncoming(first, builder.GetInsertBlock());
    builder.SetInsertPoint(latch->getTerminator());
    iteration->addIncoming(builder.CreateAdd(iteration, step), latch);
    builder.SetInsertPoint(body, body->begin());
    markCounters(builder, iteration, collapsed);
    // Only `linear` reads this.
    builder.CreateStore(
        builder.CreateZExt(builder.CreateICmpEQ(iteration, builder.CreateSub(trips, number(1))),
                           builder.getInt32Ty()),
        ranLast);
    loop.setLastIter(ranLast);
    loop.getCond()->front().setOperand(1, count);
    loop.getCond()->getTerminator()->setSuccessor(1, done);
  }

private:
  /// The runtime's number for a schedule is its base and one of these.
  static constexpr uint32_t unorderedOffset = 32;
  static constexpr uint32_t orderedOffset = 64;
  static constexpr uint32_t distributeOffset = 64;

  struct Share {
    Value *isLast, *lower, *upper, *stride;
  };

  Value *number(uint64_t value) { return ConstantInt::get(type, value); }
  Value *size(Value *chunk) { return chunk != nullptr ? chunk : number(1); }
  Value *schedule(OMPScheduleType base, uint32_t offset) {
    return builder.getInt32(static_cast<uint32_t>(base) + offset);
  }

  Share offerRange() {
    const Share share{createLocal(locals, builder.getInt32Ty()), createLocal(locals, type),
                      createLocal(locals, type), createLocal(locals, type)};
    builder.CreateStore(first, share.lower);
    builder.CreateStore(builder.CreateSub(builder.CreateAdd(first, count), number(1)), share.upper);
    return share;
  }

  void readRange(const Share &share) {
    first = builder.CreateLoad(type, share.lower);
    count = builder.CreateSub(builder.CreateAdd(builder.CreateLoad(type, share.upper), number(1)),
                              first);
  }

  BasicBlock *startBlock() {
    BasicBlock *block = builder.GetInsertBlock()->splitBasicBlock(builder.GetInsertPoint());
    builder.SetInsertPoint(block, block->begin());
    return block;
  }

  void goOnIf(Value *condition) {
    BasicBlock *before = builder.GetInsertBlock();
    BasicBlock *next = startBlock();
    before->getTerminator()->eraseFromParent();
    BranchInst::Create(next, done, condition, before);
  }

  Value *call(const Twine &name, Type *result, ArrayRef<Value *> arguments) {
    return builder.CreateCall(
        builder.GetInsertBlock()->getModule()->getOrInsertFunction(
            name.str(), FunctionType::get(
                            result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false)),
        arguments);
  }

  /// The device's runtime reads neither the location nor the thread's id.
  Value *callRuntime(StringRef name, ArrayRef<Value *> rest, Type *result = nullptr) {
    SmallVector<Value *> arguments{ConstantPointerNull::get(builder.getPtrTy()),
                                   builder.getInt32(0)};
    append_range(arguments, rest);
    return call("__kmpc_" + name + (type->isIntegerTy(32) ? "_4u" : "_8u"),
                result != nullptr ? result : builder.getVoidTy(), arguments);
  }

  CanonicalLoopInfo &loop;
  InsertPoint locals;
  IRBuilder<> builder;
  Type *type;
  Value *trips;
  Value *ranLast = nullptr;
  /// Where to go once the iterations below have run.
  BasicBlock *done;
  Value *first;
  Value *count;
  Value *step;
};

/// Gives a loop whose only iteration runs all of this one's, in order.
CanonicalLoopInfo *wrapInOneIteration(OpenMPIRBuilder &openMP, CanonicalLoopInfo *loop,
                                      const DebugLoc &location) {
  collapsedTrips.erase(loop);
  Value *all = IRBuilder<>(loop->getPreheader()->getTerminator())
                   .CreateBinaryIntrinsic(Intrinsic::umax, loop->getTripCount(),
                                          ConstantInt::get(loop->getIndVarType(), 1));
  return openMP.tileLoops(location, loop, all).front();
}

OMPScheduleType baseOf(omp::ScheduleKind kind, const Value *chunk) {
  switch (kind) {
  case omp::OMP_SCHEDULE_Dynamic:
    return OMPScheduleType::BaseDynamicChunked;
  case omp::OMP_SCHEDULE_Guided:
    return OMPScheduleType::BaseGuidedChunked;
  case omp::OMP_SCHEDULE_Runtime:
    return OMPScheduleType::BaseRuntime;
  default:
    return chunk != nullptr ? OMPScheduleType::BaseStaticChunked : OMPScheduleType::BaseStatic;
  }
}

} // namespace

CanonicalLoopInfo *OpenMPIRBuilder::collapseLoops(DebugLoc location,
                                                  ArrayRef<CanonicalLoopInfo *> loops,
                                                  InsertPointTy computeAt) {
  if (loops.size() > 1)
    for (CanonicalLoopInfo *loop : loops)
      widen(*loop, loops.front()->getPreheader()->getTerminator());
  SmallVector<Value *> trips = map_to_vector(loops, std::mem_fn(&CanonicalLoopInfo::getTripCount));
  CanonicalLoopInfo *loop =
      stock(&OpenMPIRBuilder::collapseLoops)(this, std::move(location), loops, computeAt);
  collapsedTrips[loop] = std::move(trips);
  return loop;
}

/// Flang multiplies these, to tell the runtime how many iterations a region has.
Value *OpenMPIRBuilder::calculateCanonicalLoopTripCount(const LocationDescription &where,
                                                        Value *start, Value *stop, Value *step,
                                                        bool isSigned, bool includesStop,
                                                        const Twine &name) {
  return Builder.CreateZExtOrTrunc(
      stock(&OpenMPIRBuilder::calculateCanonicalLoopTripCount)(this, where, start, stop, step,
                                                               isSigned, includesStop, name),
      Builder.getInt64Ty());
}

OpenMPIRBuilder::InsertPointOrErrorTy OpenMPIRBuilder::applyWorkshareLoop(
    DebugLoc location, CanonicalLoopInfo *loop, InsertPointTy locals, bool needsBarrier,
    omp::ScheduleKind kind, Value *chunk, bool isSimd, bool isMonotonic, bool isNonmonotonic,
    bool isOrdered, WorksharingLoopType loopType, bool isSinglePass, bool hasTeamSchedule,
    Value *teamChunk) {
  if (concurrentPlan.isSerial)
    loop = wrapInOneIteration(*this, loop, location);
  localiseAssignedVariables(*loop, locals);
  for (Value **size : {&chunk, &teamChunk})
    if (*size != nullptr)
      *size = IRBuilder<>(loop->getPreheader()->getTerminator())
                  .CreateSExtOrTrunc(*size, loop->getIndVarType());
  if (!Config.isTargetDevice())
    return stock(&OpenMPIRBuilder::applyWorkshareLoop)(
        this, std::move(location), loop, locals, needsBarrier, kind, chunk, isSimd, isMonotonic,
        isNonmonotonic, isOrdered, loopType, isSinglePass, hasTeamSchedule, teamChunk);

  using flang::Sharing;
  const bool amongTeams = loopType != WorksharingLoopType::ForStaticLoop;
  const bool amongThreads = loopType != WorksharingLoopType::DistributeStaticLoop;
  const OMPScheduleType base = baseOf(kind, chunk);
  const auto *constantChunk = dyn_cast_or_null<ConstantInt>(chunk);
  const bool isByOne = base == OMPScheduleType::BaseStaticChunked && constantChunk != nullptr &&
                       constantChunk->isOne();
  const bool isDefault =
      !amongThreads || (!isOrdered && (isByOne || base == OMPScheduleType::BaseStatic));
  BasicBlock *exit = loop->getExit();
  const InsertPointTy after = loop->getAfterIP();

  LoopSharer sharer(*loop, locals, location);
  const bool isOneStep = isDefault && !hasTeamSchedule;
  if (amongTeams && !isOneStep)
    sharer.shareChunksAmongTeams(teamChunk);
  if (amongTeams && isOneStep)
    sharer.shareByDefault(!amongThreads ? Sharing::Teams
                          : isByOne     ? Sharing::CombinedByOne
                                        : Sharing::Combined);
  else if (!isDefault)
    sharer.shareChunksAmongThreads(base, chunk, isOrdered);
  else if (amongThreads)
    sharer.shareByDefault(isByOne ? Sharing::ThreadsByOne : Sharing::Threads);
  // Iterations may be put in another order only if no clause says where they run.
  sharer.finish(isOneStep ? collapsedTrips.lookup(loop) : SmallVector<Value *>());
  loop->invalidate();

  if (needsBarrier && !amongTeams)
    if (auto end = createBarrier({{exit, exit->begin()}, location}, omp::OMPD_for,
                                 /*ForceSimpleCall=*/false, /*CheckCancelFlag=*/false);
        !end)
      return end.takeError();
  return after;
}

/// LLVM makes them a loop, by a call that does not come here. It gets the host's kind.
OpenMPIRBuilder::InsertPointOrErrorTy
OpenMPIRBuilder::createSections(const LocationDescription &where, InsertPointTy locals,
                                ArrayRef<StorableBodyGenCallbackTy> sections,
                                PrivatizeCallbackTy privatise, FinalizeCallbackTy finalise,
                                bool isCancellable, bool isNowait) {
  const std::optional<bool> isDevice = Config.IsTargetDevice;
  const SaveAndRestore<std::optional<bool>> asHost(Config.IsTargetDevice, false);
  SmallVector<StorableBodyGenCallbackTy> bodies;
  for (const StorableBodyGenCallbackTy &section : sections)
    bodies.emplace_back([&](InsertPointTy sectionLocals, InsertPointTy code) {
      const SaveAndRestore asBefore(Config.IsTargetDevice, isDevice);
      return section(sectionLocals, code);
    });
  return stock(&OpenMPIRBuilder::createSections)(this, where, locals, bodies, privatise,
                                                 std::move(finalise), isCancellable, isNowait);
}
