#include "MapItems.h"

namespace ompspirv {

bool Descriptor::isType(const Type *type) {
  constexpr unsigned fixedFields = 7;
  const auto *fields = dyn_cast_or_null<StructType>(type);
  return fields != nullptr && fields->isLiteral() && fields->getNumElements() >= fixedFields &&
         fields->getElementType(0)->isPointerTy();
}

std::optional<Descriptor> Descriptor::of(const MapItem &data) {
  Type *type = nullptr;
  // For a global, LLVM folds the offset of 0 away.
  if (const auto *global = dyn_cast<GlobalVariable>(data.base))
    type = global->getValueType();
  else if (const auto *local = dyn_cast<AllocaInst>(data.base))
    type = local->getAllocatedType();
  else if (const auto *field = dyn_cast<GEPOperator>(data.base);
           field && field->hasAllZeroIndices())
    type = field->getSourceElementType();
  if (!data.has(MapFlags::OMP_MAP_PTR_AND_OBJ) || !isType(type))
    return std::nullopt;
  return Descriptor{data.base, cast<StructType>(type)};
}

unsigned Descriptor::rank() const {
  const auto *dimensions =
      type->getNumElements() > 7 ? dyn_cast<ArrayType>(type->getElementType(7)) : nullptr;
  return dimensions != nullptr ? dimensions->getNumElements() : 0;
}

Value *Descriptor::load(IRBuilderBase &builder, unsigned dimension, Field field) const {
  return builder.CreateLoad(
      builder.getInt64Ty(),
      builder.CreateInBoundsGEP(type, address,
                                {builder.getInt32(0), builder.getInt32(7),
                                 builder.getInt32(dimension), builder.getInt32(field)}));
}

Value *Descriptor::loadElementBytes(IRBuilderBase &builder) const {
  return builder.CreateLoad(builder.getInt64Ty(), builder.CreateStructGEP(type, address, 1));
}

} // namespace ompspirv
