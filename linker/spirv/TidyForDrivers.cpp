// Removes the last things that the back end or a driver stumbles over: `unreachable`, `freeze`,
// loops with two entries, repeated phi predecessors, attributes and metadata.
#include "ir/Hints.h"
#include "spirv/Legalise.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace ompspirv {
namespace {

/// Without the `freeze`, a driver could treat an overflow in any of these as undefined behaviour.
void dropPromisesBehind(FreezeInst &freeze, DenseSet<Instruction *> &visited) {
  SmallVector<Instruction *> work{&freeze};
  while (!work.empty())
    for (Value *operand : work.pop_back_val()->operand_values())
      if (auto *source = dyn_cast<Instruction>(operand);
          source != nullptr && !source->mayReadOrWriteMemory() && visited.insert(source).second) {
        source->dropPoisonGeneratingFlags();
        work.push_back(source);
      }
}

/// The back end merges a change of width with the one before it, and gets the new types wrong. An
/// `or` with zero keeps them apart, and the driver removes it.
void separateResizes(Function &function) {
  const auto isResize = IsaPred<TruncInst, ZExtInst, SExtInst>;
  for (CastInst *cast : instructionsOf<CastInst>(function))
    if (Value *from = cast->getOperand(0); isResize(cast) && isResize(from))
      cast->setOperand(0, BinaryOperator::CreateOr(from, Constant::getNullValue(from->getType()),
                                                   "", cast->getIterator()));
}

void tidy(Instruction *instruction) {
  IRBuilder<> builder(instruction);
  auto *branch = dyn_cast<BranchInst>(instruction);
  auto *choice = dyn_cast<SelectInst>(instruction);
  if (isa<FreezeInst>(instruction)) {
    Value *value = instruction->getOperand(0);
    return replaceInstruction(
        instruction, isa<UndefValue>(value) ? Constant::getNullValue(value->getType()) : value);
  }
  if (isa<UnreachableInst>(instruction)) {
    emitZeroReturn(builder);
    return replaceInstruction(instruction, nullptr);
  }
  if (branch != nullptr && branch->isConditional() &&
      branch->getSuccessor(0) == branch->getSuccessor(1)) {
    ConstantFoldTerminator(branch->getParent());
    return;
  }
  // Before SPIR-V 1.4, a choice between vectors needs a vector of conditions.
  if (choice != nullptr && choice->getType()->isVectorTy() &&
      !choice->getCondition()->getType()->isVectorTy())
    choice->setCondition(builder.CreateVectorSplat(
        cast<VectorType>(choice->getType())->getElementCount(), choice->getCondition()));
  instruction->dropUnknownNonDebugMetadata();
  if (isa<FPMathOperator>(instruction))
    instruction->copyFastMathFlags(FastMathFlags());
  if (auto *call = dyn_cast<CallInst>(instruction))
    call->setAttributes({});
}

/// A loop that had two entries now starts with a branch on which of them was meant. PoCL would
/// thread that branch, get the two entries back, and recurse for ever on them. It leaves a
/// comparison alone.
void hideEntryFlags(Function &function) {
  for (PHINode *flag : instructionsOf<PHINode>(function)) {
    if (!flag->getType()->isIntegerTy(1) || none_of(flag->users(), IsaPred<BranchInst>))
      continue;
    IRBuilder<> builder(flag);
    PHINode *number = builder.CreatePHI(builder.getInt32Ty(), flag->getNumIncomingValues());
    for (const auto [value, block] : zip(flag->incoming_values(), flag->blocks())) {
      builder.SetInsertPoint(block->getTerminator());
      number->addIncoming(builder.CreateZExt(value, number->getType()), block);
    }
    builder.SetInsertPoint(flag->getParent()->getFirstInsertionPt());
    replaceInstruction(flag, builder.CreateIsNotNull(number));
  }
}

void describeKernel(Unit &unit) {
  // A group has 65,536 registers, and a thread at most 255.
  LLVMContext &context = unit.module->getContext();
  const auto numbers = [&context](ArrayRef<uint32_t> values) {
    SmallVector<Metadata *> operands;
    for (const uint32_t value : values)
      operands.push_back(
          ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value)));
    return MDNode::get(context, operands);
  };
  unit.entry->setName(unit.source.description.entryPoint);
  unit.entry->setCallingConv(CallingConv::SPIR_KERNEL);
  unit.module->getOrInsertNamedMetadata("opencl.ocl.version")->addOperand(numbers({2, 0}));
  if (unit.isGpu()) {
    // On an NVIDIA card the hint gives the kernel the registers that one such group can have: no
    // more, which a large group needs, and no fewer, which pays if its threads have long loops to
    // overlap. Other kernels are faster in few registers, with more groups at a time.
    // One that forms its own teams takes whatever size of group its registers allow.
    if ((unit.variant.maxThreads > threadsThatAlwaysFit &&
         unit.variant.teamLayout == TeamLayout::AsLaunched) ||
        unit.threadsRunLong)
      unit.entry->setMetadata("work_group_size_hint", numbers({unit.variant.maxThreads, 1, 1}));
    return;
  }
  unit.entry->setMetadata("reqd_work_group_size", numbers({1, 1, 1}));
  // Without this hint Intel's CPU runtime vectorises across work-items, for nothing, and can crash.
  Type *vector = FixedVectorType::get(Type::getFloatTy(context), 4);
  unit.entry->setMetadata("vec_type_hint",
                          MDNode::get(context, {ConstantAsMetadata::get(PoisonValue::get(vector)),
                                                numbers({0})->getOperand(0)}));
}

} // namespace

void tidyForDrivers(Unit &unit) {
  unit.run("function(instsimplify,adce,fix-irreducible),globaldce");
  if (unit.isGpu())
    writeHints(*unit.module);
  DenseSet<Instruction *> visited;
  for (FreezeInst *freeze : instructionsOf<FreezeInst>(*unit.module))
    dropPromisesBehind(*freeze, visited);
  for (Instruction *instruction : instructionsOf<Instruction>(*unit.module))
    tidy(instruction);
  for (Function &function : *unit.module) {
    function.setAttributes({});
    if (function.isDeclaration())
      continue;
    // Intel's GPU compiler would copy the report of a failure to every place that can fail, and
    // then needs many minutes for a kernel with some dozens of them.
    if (function.getName().contains("recordFailure"))
      function.addFnAttr(Attribute::NoInline);
    // A driver could take a name such as `sqrt` for one of its own.
    if (&function != unit.entry)
      function.setName(helperPrefix + function.getName().str());
    hideEntryFlags(function);
    separateResizes(function);
    // SPIR-V wants each block after its dominators.
    removeUnreachableBlocks(function);
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      block->moveBefore(function.end());
  }
  describeKernel(unit);
}

} // namespace ompspirv
