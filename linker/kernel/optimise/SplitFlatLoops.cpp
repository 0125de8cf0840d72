// Programs for GPUs often flatten a nest by hand, and find their row and column as `i / width` and
// `i % width`. A processor divides slowly, and a lane at a time. In the CPU shape such a loop runs
// row by row again: the quotient then stands still, and the remainder counts up.
#include "kernel/Unit.h"
#include "support/Loops.h"
#include "support/Rows.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace ompspirv {
namespace {

/// Shorter ones fill no vectors, so they keep the flat loop.
constexpr uint64_t shortestRow = 32;

bool isSigned(const Instruction &division) {
  return is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
}

Value *emitIsLong(IRBuilderBase &builder, const Instruction &division) {
  return builder.CreateICmp(isSigned(division) ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE,
                            division.getOperand(1),
                            ConstantInt::get(division.getType(), shortestRow));
}

SmallVector<Instruction *> divisionsIn(const Loop &loop) {
  SmallVector<Instruction *> divisions;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &each : *block)
      if (each.isIntDivRem() && each.getType()->isIntegerTy() &&
          is_contained({8U, 16U, 32U, 64U}, each.getType()->getIntegerBitWidth()))
        divisions.push_back(&each);
  return divisions;
}

bool dividesCounter(Instruction &division, const Loop &loop, LoopAnalyses &analyses) {
  Value *counter = division.getOperand(0);
  Value *divisor = division.getOperand(1);
  const auto *constant = dyn_cast<ConstantInt>(divisor);
  const auto *walk = dyn_cast<SCEVAddRecExpr>(analyses.evolution.getSCEV(counter));
  // One that some iterations skip may have a divisor of 0.
  return analyses.tree.dominates(division.getParent(), loop.getLoopLatch()) &&
         loop.isLoopInvariant(divisor) &&
         (constant == nullptr || constant->getValue().sge(shortestRow)) && walk != nullptr &&
         walk->getLoop() == &loop && walk->getStepRecurrence(analyses.evolution)->isOne() &&
         Rows::canFindFirst(loop, counter);
}

/// Gives the number of iterations that share the quotient of the row's first.
Value *replaceDivision(Rows &rows, Instruction &division) {
  IRBuilder<> &builder = rows.atStart;
  const bool isSigned = ompspirv::isSigned(division);
  Value *first = rows.emitFirst(division.getOperand(0));
  Value *divisor = division.getOperand(1);
  Value *remainder =
      builder.CreateBinOp(isSigned ? Instruction::SRem : Instruction::URem, first, divisor);
  if (is_contained({Instruction::SRem, Instruction::URem}, division.getOpcode()))
    replaceInstruction(&division, rows.addCounter(remainder, isSigned, !isSigned));
  else
    replaceInstruction(
        &division,
        builder.CreateBinOp(isSigned ? Instruction::SDiv : Instruction::UDiv, first, divisor));

  const unsigned bits = first->getType()->getIntegerBitWidth();
  Value *one = builder.getIntN(bits, 1);
  Value *largest =
      builder.getInt(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits));
  // The row also ends where the counter wraps round.
  Value *further = builder.CreateBinaryIntrinsic(
      Intrinsic::umin, builder.CreateSub(builder.CreateSub(divisor, remainder), one),
      builder.CreateSub(largest, first));
  Value *length = builder.CreateAdd(further, one);
  if (isSigned)
    length = builder.CreateSelect(builder.CreateIsNeg(first), one, length);
  return builder.CreateZExt(length, builder.getInt64Ty());
}

void split(Loop &loop, ArrayRef<Instruction *> divisions) {
  Rows rows(loop);
  Value *length = nullptr;
  for (Instruction *division : divisions) {
    Value *own = replaceDivision(rows, *division);
    length =
        length != nullptr ? rows.atStart.CreateBinaryIntrinsic(Intrinsic::umin, length, own) : own;
  }
  rows.endAt(rows.addCounter(rows.atStart.getInt64(0), true, true), length);
}

bool splitIfFlat(BasicBlock &header) {
  LoopAnalyses analyses(*header.getParent());
  Loop &loop = *analyses.loops.getLoopFor(&header);
  simplifyLoop(&loop, &analyses.tree, &analyses.loops, &analyses.evolution, nullptr, nullptr,
               /*PreserveLCSSA=*/false);
  if (!Rows::suit(loop))
    return false;
  const SmallVector<Instruction *> divisions = filter_to_vector(
      divisionsIn(loop), [&](Instruction *each) { return dividesCounter(*each, loop, analyses); });
  const auto isConstant = [](const Instruction *each) {
    return isa<Constant>(each->getOperand(1));
  };
  const auto emitAreLong = [&](IRBuilderBase &builder) {
    return builder.CreateAnd(map_to_vector(
        divisions, [&](const Instruction *each) { return emitIsLong(builder, *each); }));
  };
  if (divisions.empty() ||
      (!all_of(divisions, isConstant) &&
       addFallback(loop, analyses.tree, analyses.loops, emitAreLong) == nullptr))
    return false;
  split(loop, divisions);
  return true;
}

} // namespace

void splitFlatLoops(Unit &unit) {
  // A gang has its own way with such divisions.
  if (unit.isGpu() || unit.plan.hasGangs())
    return;
  SmallVector<BasicBlock *> headers;
  forEachLoop(*unit.module, [&](const Loop &loop) {
    if (loop.isInnermost() && !divisionsIn(loop).empty())
      headers.push_back(loop.getHeader());
  });
  bool hasSplit = false;
  for (BasicBlock *header : headers)
    hasSplit |= splitIfFlat(*header);
  if (hasSplit)
    unit.run("function(early-cse,loop-mssa(licm),instcombine<no-verify-fixpoint>,loop(indvars))");
}

} // namespace ompspirv
