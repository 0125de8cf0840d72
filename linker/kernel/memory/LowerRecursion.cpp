// Drivers reject recursion. The functions of each cycle merge into one, in which a call pushes a
// frame on the runtime's stack and jumps, and a return pops it and jumps back.
#include "kernel/Unit.h"
#include "kernel/regions/Suspension.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

namespace ompspirv {
namespace {

// A frame starts with the stack's top before the call, the caller's frame, and the number of the
// call to return to. The function's locals follow.
constexpr uint64_t stackMarkOffset = 0;
constexpr uint64_t callerFrameOffset = 8;
constexpr uint64_t returnSiteOffset = 16;
constexpr uint64_t frameHeaderBytes = 20;

/// One function of a cycle.
struct Member {
  Function *function = nullptr;
  BasicBlock *start = nullptr;
  SmallVector<ReturnInst *> exits;
  Suspensions suspensions;
  DenseMap<CallInst *, FreezeInst *> results; ///< Stand for what each call returned.
  SmallVector<FreezeInst *> parameters;
  SmallVector<std::pair<AllocaInst *, uint64_t>> frameLocals;
  uint64_t frameBytes = frameHeaderBytes;
  Align frameAlignment = Align(8);
  unsigned firstRegister = 0; ///< The index of its result in `registers`; its parameters follow.
  SwitchInst *returnSites = nullptr;
};

class Cycle {
public:
  Cycle(Unit &unit, ArrayRef<Function *> functions)
      : builder(unit.module->getContext()), save(unit.extractor.import(service::stackSave)),
        restore(unit.extractor.import(service::stackRestore)),
        push(unit.extractor.import(service::stackPush)) {
    SmallVector<Type *> types;
    for (Function *function : functions) {
      members[function].function = function;
      members[function].firstRegister = types.size();
      types.push_back(function->getReturnType()->isVoidTy() ? builder.getInt8Ty()
                                                            : function->getReturnType());
      append_range(types, function->getFunctionType()->params());
    }
    registers = StructType::get(builder.getContext(), types);
    merged = createFunction(*unit.module, functions.front()->getName() + ".recursion",
                            builder.getVoidTy(), {builder.getInt32Ty(), builder.getPtrTy()});
    merged->addParamAttr(1, Attribute::NoAlias);
    if (functions.size() == 1)
      forceInlining(*merged);
  }

  void lower() {
    for (Member &member : make_second_range(members))
      prepare(member);
    frame = createLocal(*merged, builder.getPtrTy());
    BasicBlock *exit = newBlock();
    builder.CreateRetVoid();
    builder.SetInsertPoint(&merged->getEntryBlock());
    builder.CreateStore(Constant::getNullValue(builder.getPtrTy()), frame);
    SwitchInst *selection = builder.CreateSwitch(merged->getArg(0), exit);
    for (auto [index, member] : enumerate(make_second_range(members))) {
      adopt(member, exit);
      selection->addCase(builder.getInt32(index), newBlock());
      emitEntry(member, 0);
    }
    for (const Member &member : make_second_range(members))
      for (const Suspension &point : member.suspensions.points)
        replaceCall(point, member.results.lookup(point.call));
    for (auto [index, member] : enumerate(make_second_range(members)))
      defineAsWrapper(member, index);
  }

private:
  BasicBlock *newBlock() {
    builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "", merged));
    return builder.GetInsertBlock();
  }

  Value *registerAddress(Value *base, const Member &member, unsigned index) {
    return builder.CreateStructGEP(registers, base, member.firstRegister + index);
  }

  Value *inFrame(Value *base, uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
  }

  Value *currentFrame() { return builder.CreateLoad(builder.getPtrTy(), frame); }

  /// Replaces a parameter or a call's result by a placeholder instruction, which `saveLiveValues`
  /// can save like any other. It later becomes a load from `registers`.
  static FreezeInst *standIn(Value *value, BasicBlock::iterator where) {
    auto *copy = new FreezeInst(PoisonValue::get(value->getType()), "", where);
    value->replaceAllUsesWith(copy);
    return copy;
  }

  void prepare(Member &member) {
    Function &function = *member.function;
    member.start = isolateEntry(function);
    for (Argument &parameter : function.args())
      member.parameters.push_back(standIn(&parameter, member.start->begin()));
    SmallVector<CallInst *> calls = instructionsOf<CallInst>(function);
    erase_if(calls,
             [this](CallInst *call) { return !members.contains(call->getCalledFunction()); });
    for (CallInst *call : calls)
      if (!call->use_empty())
        member.results[call] = standIn(call, std::next(call->getIterator()));
    member.suspensions = saveLiveValues(function, calls, /*entryRunsAgain=*/false);
    member.exits = instructionsOf<ReturnInst>(function);
    for (AllocaInst *local : localsOf(function))
      if (!member.suspensions.temporaries.contains(local)) {
        member.frameLocals.emplace_back(local, alignTo(member.frameBytes, local->getAlign()));
        member.frameBytes = member.frameLocals.back().second + sizeOf(*local);
        member.frameAlignment = std::max(member.frameAlignment, local->getAlign());
      }
  }

  void adopt(Member &member, BasicBlock *exit) {
    BasicBlock &oldEntry = member.function->getEntryBlock();
    for (AllocaInst *local : localsOf(*member.function))
      local->moveBefore(merged->getEntryBlock().begin());
    merged->splice(merged->end(), member.function);
    oldEntry.eraseFromParent();

    for (const auto &[local, offset] : member.frameLocals) {
      while (!local->use_empty()) {
        Use &use = *local->use_begin();
        auto *phi = dyn_cast<PHINode>(use.getUser());
        builder.SetInsertPoint(phi != nullptr ? phi->getIncomingBlock(use)->getTerminator()
                                              : cast<Instruction>(use.getUser()));
        Value *address = inFrame(currentFrame(), offset);
        if (phi != nullptr)
          phi->setIncomingValueForBlock(phi->getIncomingBlock(use), address);
        else
          use.set(address);
      }
      local->eraseFromParent();
    }
    for (auto [index, parameter] : enumerate(member.parameters)) {
      builder.SetInsertPoint(parameter);
      replaceInstruction(parameter,
                         builder.CreateLoad(parameter->getType(),
                                            registerAddress(merged->getArg(1), member, index + 1)));
    }

    BasicBlock *leave = newBlock();
    Value *ending = currentFrame();
    Value *site = builder.CreateLoad(builder.getInt32Ty(), inFrame(ending, returnSiteOffset));
    builder.CreateStore(builder.CreateLoad(builder.getPtrTy(), inFrame(ending, callerFrameOffset)),
                        frame);
    emitCall(builder, restore,
             builder.CreateLoad(builder.getInt64Ty(), inFrame(ending, stackMarkOffset)));
    member.returnSites = builder.CreateSwitch(site, exit);
    for (ReturnInst *each : member.exits) {
      builder.SetInsertPoint(each);
      if (Value *result = each->getReturnValue())
        builder.CreateStore(result, registerAddress(merged->getArg(1), member, 0));
      ReplaceInstWithInst(each, BranchInst::Create(leave));
    }
  }

  void emitEntry(const Member &callee, uint32_t site) {
    Value *mark = emitCall(builder, save);
    Value *fresh = emitCall(
        builder, push,
        {builder.getInt64(callee.frameBytes), builder.getInt64(callee.frameAlignment.value())});
    builder.CreateStore(mark, inFrame(fresh, stackMarkOffset));
    builder.CreateStore(currentFrame(), inFrame(fresh, callerFrameOffset));
    builder.CreateStore(builder.getInt32(site), inFrame(fresh, returnSiteOffset));
    builder.CreateStore(fresh, frame);
    builder.CreateBr(callee.start);
  }

  void replaceCall(const Suspension &point, FreezeInst *result) {
    const Member &callee = members[point.call->getCalledFunction()];
    const uint32_t site = callee.returnSites->getNumCases() + 1;
    callee.returnSites->addCase(builder.getInt32(site), point.resume);
    if (result != nullptr) {
      builder.SetInsertPoint(result);
      replaceInstruction(result, builder.CreateLoad(result->getType(),
                                                    registerAddress(merged->getArg(1), callee, 0)));
    }
    BasicBlock *block = point.call->getParent();
    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(block);
    for (auto [index, argument] : enumerate(point.call->args()))
      builder.CreateStore(argument, registerAddress(merged->getArg(1), callee, index + 1));
    emitEntry(callee, site);
    point.call->eraseFromParent();
  }

  void defineAsWrapper(const Member &member, uint32_t selector) {
    Function &function = *member.function;
    builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "", &function));
    Value *base = builder.CreateAlloca(registers);
    for (Argument &parameter : function.args())
      builder.CreateStore(&parameter, registerAddress(base, member, parameter.getArgNo() + 1));
    emitCall(builder, merged, {builder.getInt32(selector), base});
    builder.CreateRet(
        function.getReturnType()->isVoidTy()
            ? nullptr
            : builder.CreateLoad(function.getReturnType(), registerAddress(base, member, 0)));
  }

  IRBuilder<> builder;
  Function *save;
  Function *restore;
  Function *push;
  MapVector<Function *, Member> members;
  /// Arguments and results pass through one such struct, owned by the outermost call.
  StructType *registers = nullptr;
  Function *merged = nullptr;
  AllocaInst *frame = nullptr;
};

SmallVector<SmallVector<Function *>> findCycles(Unit &unit) {
  SmallVector<SmallVector<Function *>> cycles;
  CallGraph graph(*unit.module);
  for (auto component = scc_begin(graph[unit.entry]); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      cycles.emplace_back(
          map_range(*component, [](CallGraphNode *node) { return node->getFunction(); }));
  return cycles;
}

} // namespace

void lowerRecursion(Unit &unit) {
  for (const SmallVector<Function *> &functions : findCycles(unit))
    Cycle(unit, functions).lower();
}

} // namespace ompspirv
