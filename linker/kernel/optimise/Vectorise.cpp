// A driver vectorises across work-items, and the CPU shape has only one. So its loops are
// vectorised here, by LLVM's usual rules: floating-point sums keep their order unless they are an
// OpenMP reduction's. The user's own vector types are split first, as most are not valid SPIR-V.
#include "ir/Maths.h"
#include "kernel/Unit.h"
#include "kernel/optimise/Extrema.h"
#include "kernel/optimise/Records.h"
#include "kernel/optimise/VectorRemarks.h"
#include "support/CodeGenerator.h"
#include "support/Loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/VFABIDemangler.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

bool hasVectors(const Instruction &instruction) {
  return instruction.getType()->isVectorTy() ||
         any_of(instruction.operand_values(),
                [](const Value *operand) { return operand->getType()->isVectorTy(); });
}

bool isExpressible(Type *type) {
  if (const auto *members = dyn_cast<StructType>(type))
    return none_of(members->elements(), std::mem_fn(&Type::isVectorTy));
  const auto *vector = dyn_cast<FixedVectorType>(type);
  if (vector == nullptr)
    return true;
  const unsigned bits = type->getScalarSizeInBits();
  return is_contained({2U, 4U, 8U, 16U}, vector->getNumElements()) &&
         is_contained({1U, 8U, 16U, 32U, 64U}, bits);
}

bool isExpressible(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      call != nullptr && hasVectors(*call) && !isTriviallyVectorizable(call->getIntrinsicID()) &&
      !calleeName(call).starts_with("llvm.vector.reduce."))
    return false;
  return isExpressible(instruction.getType()) &&
         all_of(instruction.operand_values(),
                [](const Value *operand) { return isExpressible(operand->getType()); });
}

/// A `simdlen` is a preference for the host's registers, and often no width that SPIR-V has.
void dropRequestedWidths(Module &module) {
  for (BranchInst *branch : instructionsOf<BranchInst>(module)) {
    MDNode *loop = branch->getMetadata(LLVMContext::MD_loop);
    if (loop == nullptr)
      continue;
    for (unsigned index = 1; index < loop->getNumOperands(); ++index) {
      const auto *hint = dyn_cast<MDNode>(loop->getOperand(index));
      const auto *name = hint != nullptr && hint->getNumOperands() == 2
                             ? dyn_cast<MDString>(hint->getOperand(0))
                             : nullptr;
      if (name != nullptr && name->getString() == "llvm.loop.vectorize.width" &&
          !is_contained({1U, 2U, 4U, 8U, 16U},
                        mdconst::extract<ConstantInt>(hint->getOperand(1))->getZExtValue()))
        loop->replaceOperandWith(
            index, MDNode::get(module.getContext(),
                               MDString::get(module.getContext(), "omp_spirv.any_width")));
    }
  }
}

/// The vectoriser knows the vector forms of intrinsics, and must be told those of built-ins.
void offerVectorMaths(Module &module) {
  for (CallInst *call : instructionsOf<CallInst>(module)) {
    const MathsFunction *maths = findMaths(*call->getCalledFunction());
    if (maths == nullptr || isa<IntrinsicInst>(call) || call->getType()->isVectorTy())
      continue;
    IRBuilder<> builder(call);
    SmallVector<std::string> forms;
    for (const unsigned width : {2, 4, 8, 16}) {
      Type *type = FixedVectorType::get(call->getType(), width);
      // This is only to declare it.
      CallInst *sample =
          emitBuiltin(builder, "ocl_" + maths->builtin, type,
                      SmallVector<Value *>(call->arg_size(), PoisonValue::get(type)));
      forms.push_back(concat("_ZGV_LLVM_N", width, std::string(call->arg_size(), 'v'), '_',
                             calleeName(call).str(), '(', calleeName(sample).str(), ')'));
      sample->eraseFromParent();
    }
    VFABI::setVectorVariantNames(call, forms);
  }
}

bool contains(const Loop &loop, function_ref<bool(const Instruction &)> matches) {
  return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, matches); });
}

void dropHints(Loop &loop) {
  if (loop.getLoopID() != nullptr)
    loop.setLoopID(makePostTransformationMetadata(
        loop.getHeader()->getContext(), loop.getLoopID(),
        {"llvm.loop.vectorize.", "llvm.loop.interleave.", "llvm.loop.isvectorized"}, {}));
}

void request(Loop &loop, unsigned width, unsigned copies) {
  addStringMetadataToLoop(&loop, "llvm.loop.vectorize.enable", 1);
  addStringMetadataToLoop(&loop, "llvm.loop.vectorize.width", width);
  addStringMetadataToLoop(&loop, "llvm.loop.interleave.count", copies);
}

constexpr StringLiteral asRequested =
    "function(loop-vectorize<vectorize-forced-only;interleave-forced-only>)";

void runVectoriser(Unit &unit, StringRef pipeline) {
  const ExtremaWithoutNans extrema(*unit.module);
  unit.run(pipeline);
}

/// A second copy of a maths function gains nothing, and the driver takes longer to compile it.
void keepMathsSingle(Loop &loop) {
  if (loop.isInnermost() && contains(loop, [](const Instruction &instruction) {
        const auto *call = dyn_cast<CallInst>(&instruction);
        const MathsFunction *maths =
            call != nullptr ? findMaths(*call->getCalledFunction()) : nullptr;
        return maths != nullptr && maths->onCpu != MathsFunction::Cpu::Driver;
      }))
    addStringMetadataToLoop(&loop, "llvm.loop.interleave.count", 1);
}

/// A loop inside another may be a short row, which is all remainder. So that gets narrow vectors.
/// The request lets LLVM reorder sums, but it has done so in the wide loop already.
void vectoriseRemainders(Unit &unit) {
  bool isWanted = false;
  forEachLoop(*unit.module, [&](Loop &loop) {
    const bool isInLoopOverTeams = loop.getHeader()->getParent() == unit.entry &&
                                   unit.variant.teamLayout == TeamLayout::AsLaunched;
    if (loop.getLoopDepth() <= (isInLoopOverTeams ? 2U : 1U) ||
        !getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized") || contains(loop, hasVectors))
      return;
    dropHints(loop);
    request(loop, 4, 1);
    isWanted = true;
  });
  if (isWanted)
    runVectoriser(unit, asRequested);
}

/// A `simd` loop's sum has been reordered by now, yet LLVM would add its lanes one after another.
void foldLanesInPairs(Module &module) {
  for (IntrinsicInst *call : instructionsOf<IntrinsicInst>(module))
    if (is_contained({Intrinsic::vector_reduce_fadd, Intrinsic::vector_reduce_fmul},
                     call->getIntrinsicID()))
      call->setHasAllowReassoc(true);
}

/// With a width of 1, the vectoriser only interleaves iterations.
void interleave(Unit &unit) {
  bool isWanted = false;
  forEachLoop(*unit.module, [&](Loop &loop) {
    dropHints(loop);
    if (const auto count = getOptionalIntLoopAttribute(&loop, attribute::overlapped)) {
      request(loop, 1, *count);
      isWanted = true;
    }
  });
  if (!isWanted)
    return;
  // Without the first round, some loops' counts are still in a form that LLVM cannot follow.
  constexpr StringLiteral tidying =
      "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";
  unit.run(tidying);
  runVectoriser(unit, asRequested);
  unit.run(tidying);
}

} // namespace

void splitUserVectors(Unit &unit) {
  for (Function &function : *unit.module)
    if (!function.isDeclaration() &&
        (function.getReturnType()->isVectorTy() ||
         any_of(function.getFunctionType()->params(), std::mem_fn(&Type::isVectorTy))))
      forceInlining(function);
  if (any_of(instructionsOf<Instruction>(*unit.module),
             [](const Instruction *each) { return hasVectors(*each); }))
    unit.run("always-inline,globaldce,function(expand-reductions,scalarizer<load-store>,dce)");
}

void vectorise(Unit &unit) {
  if (!unit.plan.hasGangs())
    splitUserVectors(unit);
  if (unit.isGpu())
    return interleave(unit);
  dropRequestedWidths(*unit.module);
  // SPIR-V cannot find a vector's first true lane, and one such loop would leave all of them
  // scalar.
  setLlvmOption("enable-early-exit-vectorization", "false");
  std::unique_ptr<Module> scalar = CloneModule(*unit.module);
  offerVectorMaths(*unit.module);
  forEachLoop(*unit.module, keepMathsSingle);
  unit.run("function(loop(loop-rotate))");
  const auto runOnce = [&unit] { runVectoriser(unit, "function(loop-vectorize)"); };
  unit.plan.vectors = explainVectoriser(
      unit.module->getContext(), [&] { vectoriseOverRecords(*unit.module, runOnce); }, runOnce);
  // LLVM's objections would mostly be to the gang's own loops over its lanes.
  if (unit.plan.hasGangs())
    erase_if(unit.plan.vectors, std::not_fn(tellsOfVectors));
  vectoriseRemainders(unit);
  foldLanesInPairs(*unit.module);
  unit.run("function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),"
           "scalarize-masked-mem-intrin,expand-reductions)");

  if (all_of(instructionsOf<Instruction>(*unit.module),
             [](const Instruction *each) { return isExpressible(*each); }))
    return;
  unit.plan.vectors = {"no loop is vectorised, because SPIR-V has no form for the vectors"};
  unit.adopt(std::move(scalar));
}

} // namespace ompspirv
