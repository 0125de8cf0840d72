#include "ir/SubGroups.h"

namespace ompspirv {

Value *emitHasSubGroups(IRBuilderBase &builder) {
  return builder.CreateICmpUGT(emitCall(builder, primitive::subGroupSize), builder.getInt32(1));
}

Value *emitShuffle(IRBuilderBase &builder, Value *mask, Value *value, Value *distance) {
  const auto shuffle = [&](Value *word) {
    return emitCall(builder, primitive::shuffleXor,
                    {mask, coerce(builder, word, builder.getInt32Ty()), distance});
  };
  if (value->getType()->getScalarSizeInBits() <= 32)
    return coerce(builder, shuffle(value), value->getType());
  Type *wide = builder.getInt64Ty();
  Value *bits = coerce(builder, value, wide);
  Value *low = builder.CreateZExt(shuffle(bits), wide);
  Value *high = builder.CreateZExt(shuffle(builder.CreateLShr(bits, 32)), wide);
  return coerce(builder, builder.CreateOr(low, builder.CreateShl(high, 32)), value->getType());
}

} // namespace ompspirv
