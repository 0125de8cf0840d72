#include "support/Rows.h"

namespace ompspirv {

bool Rows::suit(const Loop &loop) {
  return loop.isLoopSimplifyForm() && loop.getExitingBlock() == loop.getLoopLatch() &&
         isa<BranchInst>(loop.getLoopLatch()->getTerminator());
}

bool Rows::canFindFirst(const Loop &loop, const Value *value) {
  if (loop.isLoopInvariant(value))
    return true;
  const auto *step = cast<Instruction>(value);
  if (isa<PHINode>(step))
    return step->getParent() == loop.getHeader();
  return isa<CastInst, BinaryOperator>(step) && !step->isIntDivRem() &&
         all_of(step->operand_values(),
                [&loop](const Value *operand) { return canFindFirst(loop, operand); });
}

Rows::Rows(Loop &loop)
    : atStart(loop.getHeader()->getContext()), loop(loop), latch(loop.getLoopLatch()),
      exit(loop.getExitBlock()) {
  BasicBlock *before = loop.getLoopPreheader();
  rowStart = before->splitBasicBlock(before->getTerminator(), "row");
  rowEnd = BasicBlock::Create(before->getContext(), "row.end", before->getParent());
  atStart.SetInsertPoint(rowStart->getTerminator());
  for (PHINode &phi : loop.getHeader()->phis()) {
    PHINode *atRow = atStart.CreatePHI(phi.getType(), 2);
    atRow->addIncoming(phi.getIncomingValueForBlock(rowStart), before);
    atRow->addIncoming(phi.getIncomingValueForBlock(latch), rowEnd);
    phi.setIncomingValueForBlock(rowStart, atRow);
  }
}

Value *Rows::emitFirst(Value *value) {
  if (loop.isLoopInvariant(value))
    return value;
  if (const auto *phi = dyn_cast<PHINode>(value))
    return phi->getIncomingValueForBlock(rowStart);
  Instruction *copy = cast<Instruction>(value)->clone();
  for (Use &operand : copy->operands())
    operand.set(emitFirst(operand));
  return atStart.Insert(copy);
}

PHINode *Rows::addCounter(Value *first, bool hasNoSignedWrap, bool hasNoUnsignedWrap) {
  PHINode *counter = PHINode::Create(first->getType(), 2, "column", loop.getHeader()->begin());
  counter->addIncoming(first, rowStart);
  counter->addIncoming(IRBuilder<>(latch->getTerminator())
                           .CreateAdd(counter, ConstantInt::get(first->getType(), 1), "",
                                      hasNoUnsignedWrap, hasNoSignedWrap),
                       latch);
  return counter;
}

void Rows::endAt(PHINode *counter, Value *end) {
  auto *backEdge = cast<BranchInst>(latch->getTerminator());
  IRBuilder<> builder(backEdge);
  Value *hasMore = backEdge->getSuccessor(0) == loop.getHeader()
                       ? backEdge->getCondition()
                       : builder.CreateNot(backEdge->getCondition());
  backEdge->setCondition(builder.CreateAnd(
      hasMore, builder.CreateICmpULT(counter->getIncomingValueForBlock(latch), end)));
  backEdge->setSuccessor(0, loop.getHeader());
  backEdge->setSuccessor(1, rowEnd);
  exit->replacePhiUsesWith(latch, rowEnd);
  builder.SetInsertPoint(rowEnd);
  builder.CreateCondBr(hasMore, rowStart, exit);
}

} // namespace ompspirv
