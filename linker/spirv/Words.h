// Arithmetic on integers of any width that are held in 64-bit words, lowest first.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

using Words = SmallVector<Value *, 2>;

/// Operands have equal numbers of words. Results may have anything above their own width.
class WordArithmetic {
public:
  explicit WordArithmetic(IRBuilderBase &builder) : builder(builder) {}

  /// Makes `count` words of a value `bits` wide.
  Words extend(Words value, unsigned bits, bool isSigned, size_t count);
  Words add(const Words &a, const Words &b, bool subtracts);
  Words multiply(const Words &a, const Words &b);
  /// For an arithmetic shift, extend the sign first.
  Words shift(Instruction::BinaryOps operation, const Words &value, Value *amount);
  /// For a signed comparison, extend the sign first.
  Value *compare(CmpInst::Predicate predicate, const Words &a, const Words &b);

private:
  IRBuilderBase &builder;
};

} // namespace ompspirv
