// SPIR-V's integers have 8, 16, 32 or 64 bits, while optimisers and _BitInt make any width. Those
// become 64-bit words, and so does a long double that is only copied. Booleans, which SPIR-V does
// not count as integers, lose their arithmetic and their place in memory.
#include "spirv/Legalise.h"
#include "spirv/Words.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace ompspirv {
namespace {

unsigned bitsOf(const Type *type) { return type->getPrimitiveSizeInBits(); }
unsigned wordsOf(const Type *type) { return divideCeil(bitsOf(type), 64); }

class Splitter {
public:
  explicit Splitter(Function &function)
      : function(function), builder(function.getContext()), arithmetic(builder) {}

  void run() {
    SmallVector<Instruction *> obsolete;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      for (Instruction &instruction : *block)
        if (isOddType(instruction.getType()) ||
            any_of(instruction.operand_values(),
                   [](const Value *operand) { return isOddType(operand->getType()); }))
          obsolete.push_back(&instruction);
    for (Instruction *instruction : obsolete) {
      builder.SetInsertPoint(instruction);
      finish(*instruction, compute(*instruction));
    }
    for (const auto &[old, parts] : phis)
      for (const auto [value, block] : zip(old->incoming_values(), old->blocks()))
        for (const auto [part, incoming] : zip_equal(parts, words(value)))
          cast<PHINode>(part)->addIncoming(incoming, block);
    for (Instruction *instruction : obsolete)
      replaceInstruction(instruction, instruction->use_empty()
                                          ? nullptr
                                          : PoisonValue::get(instruction->getType()));
  }

private:
  /// The words that hold a value, with zeros above its own width.
  Words words(Value *value) {
    if (!isOddType(value->getType()))
      return {coerce(builder, value, builder.getInt64Ty())};
    if (!isa<Constant>(value))
      return split.at(value);
    APInt bits(bitsOf(value->getType()), 0);
    if (const auto *integer = dyn_cast<ConstantInt>(value))
      bits = integer->getValue();
    else if (const auto *real = dyn_cast<ConstantFP>(value))
      bits = real->getValue().bitcastToAPInt();
    Words result;
    for (const uint64_t word : ArrayRef(bits.getRawData(), bits.getNumWords()))
      result.push_back(builder.getInt64(word));
    return result;
  }

  Words extended(Value *value, bool isSigned, const Type *to = nullptr) {
    return arithmetic.extend(words(value), bitsOf(value->getType()), isSigned,
                             wordsOf(to != nullptr ? to : value->getType()));
  }

  void finish(Instruction &old, const Words &result) {
    Type *type = old.getType();
    if (isa<PHINode>(old))
      split[&old] = result;
    else if (isOddType(type))
      split[&old] = arithmetic.extend(result, bitsOf(type), false, wordsOf(type));
    else if (!result.empty())
      old.replaceAllUsesWith(coerce(builder, result.front(), type));
  }

  /// Visits the value's bytes in aligned pieces.
  void forEachPiece(Instruction &access,
                    function_ref<void(Value *, Type *, Align, uint64_t)> visit) {
    const uint64_t bytes = divideCeil(bitsOf(getLoadStoreType(&access)), 8);
    for (uint64_t offset = 0, size = 8; offset < bytes; offset += size) {
      size = std::min(size, bit_floor(bytes - offset));
      visit(builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset)),
            builder.getIntNTy(8 * size), commonAlignment(getLoadStoreAlignment(&access), offset),
            offset);
    }
  }

  Words access(Instruction &old) {
    const bool isStore = isa<StoreInst>(old);
    Words value =
        isStore ? words(old.getOperand(0)) : Words(wordsOf(old.getType()), builder.getInt64(0));
    forEachPiece(old, [&](Value *address, Type *type, Align alignment, uint64_t offset) {
      Value *&word = value[offset / 8];
      const uint64_t position = offset % 8 * 8;
      if (isStore) {
        builder.CreateAlignedStore(builder.CreateTrunc(builder.CreateLShr(word, position), type),
                                   address, alignment, old.isVolatile());
        return;
      }
      Value *piece = builder.CreateAlignedLoad(type, address, alignment, old.isVolatile());
      word = builder.CreateOr(
          word, builder.CreateShl(builder.CreateZExt(piece, word->getType()), position));
    });
    return isStore ? Words() : value;
  }

  Words binary(BinaryOperator &old) {
    const Instruction::BinaryOps operation = old.getOpcode();
    const bool isSigned =
        is_contained({Instruction::AShr, Instruction::SDiv, Instruction::SRem}, operation);
    const Words left = extended(old.getOperand(0), isSigned);
    const Words right = extended(old.getOperand(1), isSigned && !old.isShift());
    if (old.isShift())
      return arithmetic.shift(operation, left, right.front());
    if (operation == Instruction::Add || operation == Instruction::Sub)
      return arithmetic.add(left, right, operation == Instruction::Sub);
    if (operation == Instruction::Mul)
      return arithmetic.multiply(left, right);
    // Bitwise operations work word by word. So do divisions, since ExpandWideOperations.cpp has
    // left only those of one word.
    Words result;
    for (const auto [a, b] : zip_equal(left, right))
      result.push_back(builder.CreateBinOp(operation, a, b));
    return result;
  }

  Words convert(CastInst &old) {
    Value *from = old.getOperand(0);
    if (isa<FPToSIInst, FPToUIInst>(old))
      return {builder.CreateCast(old.getOpcode(), from, builder.getInt64Ty())};
    if (isa<SIToFPInst, UIToFPInst>(old))
      return {builder.CreateCast(old.getOpcode(), extended(from, isa<SIToFPInst>(old)).front(),
                                 old.getType())};
    return extended(from, isa<SExtInst>(old), old.getType());
  }

  Words compute(Instruction &old) {
    if (auto *operation = dyn_cast<BinaryOperator>(&old))
      return binary(*operation);
    if (auto *conversion = dyn_cast<CastInst>(&old))
      return convert(*conversion);
    if (isa<LoadInst, StoreInst>(old))
      return access(old);
    if (auto *test = dyn_cast<ICmpInst>(&old)) {
      const Words left = extended(test->getOperand(0), test->isSigned());
      return {arithmetic.compare(test->getPredicate(), left,
                                 extended(test->getOperand(1), test->isSigned()))};
    }
    Words result;
    if (auto *phi = dyn_cast<PHINode>(&old)) {
      while (result.size() < wordsOf(phi->getType()))
        result.push_back(builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues()));
      phis.emplace_back(phi, result);
    } else if (auto *choice = dyn_cast<SelectInst>(&old)) {
      const Words ifTrue = words(choice->getTrueValue());
      const Words ifFalse = words(choice->getFalseValue());
      for (const auto [a, b] : zip_equal(ifTrue, ifFalse))
        result.push_back(builder.CreateSelect(choice->getCondition(), a, b));
    } else if (isa<FreezeInst>(old)) {
      result = words(old.getOperand(0));
    } else {
      throw Error("the instruction ", old.getOpcodeName(),
                  " is not supported on integers of an unusual width");
    }
    return result;
  }

  Function &function;
  /// A builder that simplifies would draw wrong conclusions from phis that are still empty.
  IRBuilder<> builder;
  WordArithmetic arithmetic;
  DenseMap<const Value *, Words> split;
  SmallVector<std::pair<PHINode *, Words>> phis;
};

void widenBooleans(Instruction *old) {
  IRBuilder<> builder(old);
  const auto isBoolean = [](const Value *value) { return value->getType()->isIntOrIntVectorTy(1); };
  const auto widen = [&](unsigned operand, bool isSigned) {
    Value *value = old->getOperand(operand);
    return builder.CreateIntCast(value, value->getType()->getWithNewBitWidth(8), isSigned);
  };
  auto *operation = dyn_cast<BinaryOperator>(old);
  if (auto *load = dyn_cast<LoadInst>(old); load != nullptr && isBoolean(load)) {
    replaceInstruction(load,
                       builder.CreateIsNotNull(builder.CreateAnd(
                           builder.CreateLoad(builder.getInt8Ty(), load->getPointerOperand()), 1)));
  } else if (isa<StoreInst, SIToFPInst, UIToFPInst>(old) && isBoolean(old->getOperand(0))) {
    old->setOperand(0, widen(0, isa<SIToFPInst>(old)));
  } else if (auto *test = dyn_cast<ICmpInst>(old);
             test != nullptr && isBoolean(test->getOperand(0))) {
    for (const unsigned operand : {0, 1})
      test->setOperand(operand, widen(operand, test->isSigned()));
  } else if (operation != nullptr && isBoolean(operation) && !operation->isBitwiseLogicOp()) {
    Value *left = widen(0, false);
    replaceInstruction(operation, builder.CreateTrunc(builder.CreateBinOp(operation->getOpcode(),
                                                                          left, widen(1, false)),
                                                      old->getType()));
  }
}

} // namespace

void splitIntegers(Unit &unit) {
  for (Function &function : *unit.module)
    if (!function.isDeclaration())
      Splitter(function).run();
  for (Instruction *instruction : instructionsOf<Instruction>(*unit.module))
    widenBooleans(instruction);
}

} // namespace ompspirv
