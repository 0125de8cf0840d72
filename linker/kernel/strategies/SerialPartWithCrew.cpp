// A kernel without `teams` whose serial part cannot be repeated, or that has several loops, can
// still use every core of a CPU. One group runs the serial part, and the others stand by to take a
// share of each loop. deviceRTL/Crew.cpp has their protocol.
#include "kernel/memory/Memory.h"
#include "kernel/regions/Threads.h"
#include "kernel/strategies/SpreadThreads.h"

namespace ompspirv {
namespace {

Objection object(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  if (forks.empty() ||
      !all_of(forks, [](const CallInst *fork) { return fork->hasFnAttr(attribute::spreads); }))
    return "";
  for (const CallInst *fork : forks)
    for (const auto objectTo : {objectToYields, objectToBarriers})
      if (Objection objection = objectTo(*fork))
        return objection;
  // Each group would find its own.
  if (!directCallers(*unit.module, {primitive::teamVariable, primitive::dynamicTeamMemory}).empty())
    return "it uses team memory";
  // A group that such a check ends would leave the others waiting.
  if (!directCallers(*unit.module, {primitive::check, primitive::outside}).empty())
    return "its accesses are checked";
  return std::nullopt;
}

Value *emitService(Unit &unit, IRBuilderBase &builder, const KnownFunction &service,
                   ArrayRef<Value *> arguments = {}) {
  return emitCall(builder, unit.extractor.import(service), arguments);
}

/// To a region, each share is a team.
void prepare(Unit &unit) {
  spreadLoops(unit);
  for (CallInst *teams : unit.readsOf(LaunchField::Teams)) {
    IRBuilder<> builder(teams);
    replaceInstruction(
        teams, builder.CreateZExt(emitService(unit, builder, service::crewSize), teams->getType()));
  }
}

/// Moves the fork to the builder, in a function whose second parameter is the share. Its arguments
/// get there through the team area of the first group, which every group can find.
void moveFork(Unit &unit, CallInst &fork, IRBuilderBase &there, IRBuilderBase &here) {
  for (Use &argument : fork.args()) {
    const StringRef name = calleeName(argument);
    if (name == primitive::teamNumber) {
      argument.set(there.GetInsertBlock()->getParent()->getArg(1));
    } else if (is_contained({primitive::threadNumber.name, primitive::teamSize.name,
                             primitive::lanesInStep.name},
                            name)) {
      argument.set(there.Insert(cast<Instruction>(argument)->clone()));
    } else if (!isa<Constant>(argument)) {
      Type *type = argument->getType();
      const DataLayout &layout = unit.module->getDataLayout();
      const uint64_t offset =
          reserveForTeam(unit, layout.getTypeAllocSize(type), layout.getABITypeAlign(type));
      const auto emitSlot = [offset](IRBuilderBase &builder) {
        return builder.CreatePtrAdd(emitFieldPointer(builder, LaunchField::TeamAreas),
                                    builder.getInt64(offset));
      };
      here.CreateStore(argument, emitSlot(here));
      argument.set(there.CreateLoad(type, emitSlot(there)));
    }
  }
  fork.removeFromParent();
  there.Insert(&fork);
}

void carryOut(Unit &unit) {
  LLVMContext &context = unit.module->getContext();
  IRBuilder<> here(context);
  // Takes (region, share).
  Function *runShare = createFunction(*unit.module, "share", here.getVoidTy(),
                                      {here.getInt32Ty(), here.getInt32Ty()});
  BasicBlock *end = BasicBlock::Create(context, "", runShare);
  ReturnInst::Create(context, end);
  SwitchInst *choice = SwitchInst::Create(runShare->getArg(0), end, 0, &runShare->getEntryBlock());
  for (CallInst *fork : unit.forks()) {
    ConstantInt *region = here.getInt32(choice->getNumCases());
    BasicBlock *block = BasicBlock::Create(context, "", runShare);
    choice->addCase(region, block);
    IRBuilder<> there(BranchInst::Create(end, block));
    here.SetInsertPoint(fork->getNextNode());
    moveFork(unit, *fork, there, here);
    emitService(unit, here, service::runWithCrew, region);
  }

  for (ReturnInst *exit : instructionsOf<ReturnInst>(*unit.entry)) {
    here.SetInsertPoint(exit);
    emitService(unit, here, service::dismissCrew);
  }
  here.SetInsertPoint(&isolateEntry(*unit.entry)->front());
  Value *follows = here.CreateNot(emitService(unit, here, service::joinCrew));
  ReplaceInstWithInst(
      SplitBlockAndInsertIfThen(follows, here.GetInsertPoint(), /*Unreachable=*/true),
      ReturnInst::Create(context));

  for (CallInst *step : callsTo(*unit.module, primitive::step)) {
    here.SetInsertPoint(step);
    emitCall(here, runShare, SmallVector<Value *>(step->args()));
    step->eraseFromParent();
  }
}

} // namespace

const TeamStrategy strategy::serialPartWithCrew{
    .shape = Shape::Cpu,
    .words = "one core runs the code outside parallel loops, and all cores share each loop",
    .object = object,
    .prepare = prepare,
    .carryOut = carryOut};

} // namespace ompspirv
