#include "spirv/Words.h"

#include "ir/Builtins.h"

namespace ompspirv {

Words WordArithmetic::extend(Words value, unsigned bits, bool isSigned, size_t count) {
  value.truncate(divideCeil(bits, 64));
  if (const unsigned spare = 64 * value.size() - bits; spare != 0)
    value.back() = isSigned ? builder.CreateAShr(builder.CreateShl(value.back(), spare), spare)
                            : builder.CreateAnd(value.back(), UINT64_MAX >> spare);
  value.resize(count, isSigned && count > value.size() ? builder.CreateAShr(value.back(), 63)
                                                       : builder.getInt64(0));
  return value;
}

Words WordArithmetic::add(const Words &a, const Words &b, bool subtracts) {
  const auto operation = subtracts ? Instruction::Sub : Instruction::Add;
  const auto wrapped = subtracts ? CmpInst::ICMP_UGT : CmpInst::ICMP_ULT;
  Words result;
  Value *carry = builder.getInt64(0);
  for (const auto [left, right] : zip_equal(a, b)) {
    Value *partial = builder.CreateBinOp(operation, left, right);
    result.push_back(builder.CreateBinOp(operation, partial, carry));
    Value *first = builder.CreateICmp(wrapped, partial, left);
    carry = builder.CreateZExt(
        builder.CreateOr(first, builder.CreateICmp(wrapped, result.back(), partial)),
        carry->getType());
  }
  return result;
}

Words WordArithmetic::multiply(const Words &a, const Words &b) {
  const Words zero(a.size(), builder.getInt64(0));
  Words result = zero;
  for (size_t row = 0; row < a.size(); ++row) {
    Words low = zero;
    Words high = zero;
    for (size_t at = row; at < a.size(); ++at) {
      low[at] = builder.CreateMul(a[row], b[at - row]);
      if (at + 1 < a.size())
        high[at + 1] =
            emitBuiltin(builder, "ocl_u_mul_hi", builder.getInt64Ty(), {a[row], b[at - row]});
    }
    result = add(add(result, low, false), high, false);
  }
  return result;
}

Words WordArithmetic::shift(Instruction::BinaryOps operation, const Words &value, Value *amount) {
  if (value.size() == 1)
    return {builder.CreateBinOp(operation, value.front(), amount)};
  const bool isLeft = operation == Instruction::Shl;
  Value *fill =
      operation == Instruction::AShr ? builder.CreateAShr(value.back(), 63) : builder.getInt64(0);
  Value *wholeWords = builder.CreateLShr(amount, 6);
  // Reversing the words of a left shift lets one loop serve both directions.
  const Words source = isLeft ? Words(reverse(value)) : value;
  Words moved(value.size() + 1, fill);
  for (size_t to = 0; to < source.size(); ++to)
    for (size_t from = to; from < source.size(); ++from)
      moved[to] = builder.CreateSelect(
          builder.CreateICmpEQ(wholeWords, builder.getInt64(from - to)), source[from], moved[to]);

  const auto forwards = isLeft ? Instruction::Shl : Instruction::LShr;
  const auto backwards = isLeft ? Instruction::LShr : Instruction::Shl;
  Value *bits = builder.CreateAnd(amount, 63);
  Value *rest = builder.CreateXor(bits, 63);
  Words result;
  for (size_t at = 0; at < source.size(); ++at) {
    Value *incoming = builder.CreateBinOp(
        backwards, builder.CreateBinOp(backwards, moved[at + 1], builder.getInt64(1)), rest);
    result.push_back(builder.CreateOr(builder.CreateBinOp(forwards, moved[at], bits), incoming));
  }
  return isLeft ? Words(reverse(result)) : result;
}

Value *WordArithmetic::compare(CmpInst::Predicate predicate, const Words &a, const Words &b) {
  Value *result = nullptr;
  for (size_t at = 0; at < a.size(); ++at) {
    Value *here = builder.CreateICmp(
        at + 1 == a.size() ? predicate : ICmpInst::getUnsignedPredicate(predicate), a[at], b[at]);
    result =
        at == 0 ? here : builder.CreateSelect(builder.CreateICmpEQ(a[at], b[at]), result, here);
  }
  return result;
}

} // namespace ompspirv
