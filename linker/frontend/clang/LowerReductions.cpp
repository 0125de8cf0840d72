// Clang's reduction callbacks assume warps of 64 and shuffles. All that the runtime needs is the
// combiner and the types of the variables, and both can be read from the shuffle callback.
#include "frontend/clang/Clang.h"
#include "ir/SubGroups.h"

namespace ompspirv {
namespace {

struct Element {
  uint64_t offset;
  uint64_t bytes;
  Align alignment;
};

struct Record {
  Function *combiner = nullptr; ///< (list, other list)
  SmallVector<Element> elements;
  uint64_t bytes = 0;
};

Record readRecord(Function &shuffle, ArrayRef<Value *> variables) {
  const DataLayout &layout = shuffle.getDataLayout();
  Record record;
  Align alignment;
  for (CallInst *call : instructionsOf<CallInst>(shuffle)) {
    // The rest are the runtime's functions, of which a program may have its own.
    if (call->getCalledFunction()->isDeclaration() || calleeName(call).starts_with("__kmpc_"))
      continue;
    record.combiner = call->getCalledFunction();
    forceInlining(*record.combiner);
    for (const auto [element, variable] :
         zip_equal(storedElements(call, call->getArgOperand(1)->stripPointerCasts()), variables)) {
      const auto *copy = cast<AllocaInst>(element->stripPointerCasts());
      // The copy has its type's preferred alignment, which the variable may lack or exceed.
      const Align own =
          std::max(layout.getABITypeAlign(copy->getAllocatedType()),
                   commonAlignment(variable->stripPointerCasts()->getPointerAlignment(layout),
                                   sizeOf(*copy)));
      record.elements.push_back({alignTo(record.bytes, own), sizeOf(*copy), own});
      record.bytes = record.elements.back().offset + sizeOf(*copy);
      alignment = std::max(alignment, own);
    }
  }
  record.bytes = alignTo(record.bytes, alignment);
  return record;
}

enum class Action : uint8_t { Save, Load, Fold, FoldLane };

/// Takes (list, record).
Function *createRecordCallback(Module &module, const Record &record, Action action) {
  Type *pointer = PointerType::getUnqual(module.getContext());
  Function *callback =
      createFunction(module, "reduction", Type::getVoidTy(module.getContext()), {pointer, pointer});
  forceInlining(*callback);
  IRBuilder<> builder(&callback->getEntryBlock());
  Value *others = builder.CreateAlloca(ArrayType::get(pointer, record.elements.size()));
  for (const auto [index, element] : enumerate(record.elements)) {
    Value *stored = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), callback->getArg(1),
                                                       element.offset);
    Value *own = builder.CreateLoad(
        pointer, builder.CreateConstGEP1_64(pointer, callback->getArg(0), index));
    builder.CreateStore(stored, builder.CreateConstGEP1_64(pointer, others, index));
    if (action != Action::Fold)
      builder.CreateMemCpy(action == Action::Save ? stored : own, element.alignment,
                           action == Action::Save ? own : stored, element.alignment, element.bytes);
  }
  if (action == Action::Fold)
    emitCall(builder, record.combiner, {callback->getArg(0), others});
  builder.CreateRetVoid();
  return callback;
}

/// Takes (list, mask, distance, whether to fold). Null where shuffles do not pay: for a large
/// record, and for a flat loop, which folds once at its end and would need a second variant for it.
Constant *createLaneCallback(Function &region, const Record &record) {
  Module &module = *region.getParent();
  IRBuilder<> builder(module.getContext());
  if (record.bytes > mostShuffledBytes || region.hasFnAttribute(attribute::combined))
    return ConstantPointerNull::get(builder.getPtrTy());
  Function *callback = createFunction(
      module, "reduction", builder.getVoidTy(),
      {builder.getPtrTy(), builder.getInt32Ty(), builder.getInt32Ty(), builder.getInt1Ty()});
  forceInlining(*callback);
  builder.SetInsertPoint(ReturnInst::Create(module.getContext(), &callback->getEntryBlock()));
  Value *room = createLocal(*callback, record.bytes, Align(mostShuffledBytes));
  emitCall(builder, createRecordCallback(module, record, Action::Save),
           {callback->getArg(0), room});
  for (const Element &element : record.elements) {
    // In pieces of the variable's own size, so that LLVM keeps it in one register.
    const uint64_t piece =
        MinAlign(element.bytes, std::min<uint64_t>(element.alignment.value(), 8));
    for (uint64_t offset = 0; offset < element.bytes; offset += piece) {
      Value *place = builder.CreateInBoundsPtrAdd(room, builder.getInt64(element.offset + offset));
      Value *own = builder.CreateLoad(builder.getIntNTy(8 * piece), place);
      builder.CreateStore(emitShuffle(builder, callback->getArg(1), own, callback->getArg(2)),
                          place);
    }
  }
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(callback->getArg(3), builder.GetInsertPoint(),
                                                   /*Unreachable=*/false));
  emitCall(builder, createRecordCallback(module, record, Action::Fold),
           {callback->getArg(0), room});
  return callback;
}

/// OpenMP leaves the order of a reduction open, so its sums may be vectorised. No other may.
void allowReordering(Value *variable) {
  for (User *user : variable->users()) {
    auto *store = dyn_cast<StoreInst>(user);
    auto *update = store != nullptr ? dyn_cast<Instruction>(store->getValueOperand()) : nullptr;
    if (update == nullptr || !isa<FPMathOperator>(update))
      continue;
    const auto isOldValue = [&](unsigned operand) {
      const auto *load = dyn_cast<LoadInst>(update->getOperand(operand));
      return load != nullptr && load->getPointerOperand() == variable;
    };
    const auto *intrinsic = dyn_cast<IntrinsicInst>(update);
    if (intrinsic != nullptr
            ? intrinsic->getIntrinsicID() == Intrinsic::fmuladd && isOldValue(2)
            : isa<BinaryOperator>(update) && update->getOpcode() != Instruction::FDiv &&
                  (isOldValue(0) || isOldValue(1)))
      update->setHasAllowReassoc(true);
  }
}

/// The services for the threads of one team, or for all teams.
struct Level {
  const KnownFunction &reduce;
  const KnownFunction &lock;
  const KnownFunction &unlock;
};

/// Arrays of variable length have no combiner and fit no record. So everyone updates the originals,
/// under a lock.
void takeTurns(CallInst *call, const Level &level) {
  IRBuilder<> builder(call);
  emitCall(builder, level.lock);
  builder.SetInsertPoint(ReductionBranch(call).end->getFirstInsertionPt());
  emitCall(builder, level.unlock);
  replaceInstruction(call, builder.getInt32(1));
}

void lower(CallInst *call, const Level &level, ArrayRef<Action> actions) {
  const unsigned listIndex = reductionListIndex(call);
  Value *list = call->getArgOperand(listIndex);
  const SmallVector<Value *> variables = storedElements(call, list);
  const Record record = readRecord(*cast<Function>(call->getArgOperand(listIndex + 1)), variables);
  for (Value *variable : variables)
    allowReordering(variable);
  if (record.combiner == nullptr)
    return takeTurns(call, level);
  IRBuilder<> builder(&*ReductionBranch(call).end->getFirstInsertionPt());
  if (&level.reduce == &service::reduceTeam)
    emitCall(builder, service::endReduceTeam);
  builder.SetInsertPoint(call);
  SmallVector<Value *> arguments{list, builder.getInt64(record.bytes)};
  for (const Action action : actions)
    arguments.push_back(action == Action::FoldLane
                            ? createLaneCallback(*call->getFunction(), record)
                            : createRecordCallback(*call->getModule(), record, action));
  replaceInstruction(call, emitCall(builder, level.reduce, arguments));
}

} // namespace

unsigned reductionListIndex(const CallInst *call) {
  return calleeName(call).contains("_teams_") ? 4 : 2;
}

ReductionBranch::ReductionBranch(CallInst *call) {
  const auto *branch = cast<BranchInst>(call->user_back()->user_back());
  update = branch->getSuccessor(0);
  end = branch->getSuccessor(1);
}

void lowerReductions(Program &program) {
  Module &module = *program.module;
  for (CallInst *call : callsTo(module, "__kmpc_nvptx_parallel_reduce_nowait_v2"))
    if (call->getFunction()->hasFnAttribute(attribute::spreads))
      lower(call, {service::reduceSpread, service::lockTeams, service::unlockTeams},
            {Action::Save, Action::Load, Action::Fold});
    else
      lower(call, {service::reduceTeam, service::lockTeam, service::unlockTeam},
            {Action::Save, Action::Fold, Action::FoldLane});
  for (CallInst *call : callsTo(module, "__kmpc_nvptx_teams_reduce_nowait_v2"))
    lower(call, {service::reduceTeams, service::lockTeams, service::unlockTeams},
          {Action::Save, Action::Load, Action::Fold});
  for (CallInst *call : callsTo(module, "__kmpc_reduction_get_fixed_buffer"))
    replaceInstruction(call, Constant::getNullValue(call->getType()));
}

} // namespace ompspirv
