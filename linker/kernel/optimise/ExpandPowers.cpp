// A power with a whole exponent is a few products, as on the host: Fortran's `x**n`, HIP's
// `pow(x, n)`, and what -ffast-math makes of `pow(x, 3)`. A driver's function is slower, and
// Intel's gives 8.000001 for two cubed.
#include "kernel/Unit.h"

namespace ompspirv {
namespace {

Value *emitProducts(IRBuilderBase &builder, Value *square, uint64_t bits) {
  Value *product = ConstantFP::get(square->getType(), 1);
  for (; bits != 0; bits /= 2) {
    if (bits % 2 != 0)
      product = builder.CreateFMul(product, square);
    square = builder.CreateFMul(square, square);
  }
  return product;
}

/// The same, as a loop.
Value *emitProducts(IRBuilderBase &builder, Value *base, Value *allBits) {
  Instruction *next = &*builder.GetInsertPoint();
  BasicBlock *before = next->getParent();
  BasicBlock *loop = before->splitBasicBlock(next);
  BasicBlock *after = loop->splitBasicBlock(next);
  loop->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(loop);
  const auto carry = [&](Value *first) {
    PHINode *phi = builder.CreatePHI(first->getType(), 2);
    phi->addIncoming(first, before);
    return phi;
  };
  PHINode *bits = carry(allBits);
  PHINode *square = carry(base);
  PHINode *product = carry(ConstantFP::get(base->getType(), 1));
  Value *result = builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(bits, 1)),
                                       builder.CreateFMul(product, square), product);
  Value *rest = builder.CreateLShr(bits, 1);
  bits->addIncoming(rest, loop);
  square->addIncoming(builder.CreateFMul(square, square), loop);
  product->addIncoming(result, loop);
  builder.CreateCondBr(builder.CreateIsNull(rest), after, loop);
  builder.SetInsertPoint(next);
  return result;
}

} // namespace

void expandPowers(Unit &unit) {
  for (IntrinsicInst *call : instructionsOf<IntrinsicInst>(*unit.module)) {
    if (call->getIntrinsicID() != Intrinsic::powi)
      continue;
    IRBuilder<> builder(call);
    Value *base = call->getArgOperand(0);
    Value *exponent = call->getArgOperand(1);
    Value *isNegative = builder.CreateIsNeg(exponent);
    Value *bits = builder.CreateSelect(isNegative, builder.CreateNeg(exponent), exponent);
    Value *product = isa<ConstantInt>(bits)
                         ? emitProducts(builder, base, cast<ConstantInt>(bits)->getZExtValue())
                         : emitProducts(builder, base, bits);
    if (isNegative != builder.getFalse()) {
      Value *inverse = builder.CreateFDiv(ConstantFP::get(call->getType(), 1), product);
      product =
          isa<Constant>(isNegative) ? inverse : builder.CreateSelect(isNegative, inverse, product);
    }
    replaceInstruction(call, product);
  }
}

} // namespace ompspirv
