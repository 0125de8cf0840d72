#include "MapItems.h"

namespace ompspirv {

std::optional<Descriptor> Descriptor::of(const MapItem &data) {
  auto *field = dyn_cast<GEPOperator>(data.base);
  auto *type = field != nullptr ? dyn_cast<StructType>(field->getSourceElementType()) : nullptr;
  // The descriptor of a global has no such field: LLVM folds an offset of 0 away.
  if (auto *global = dyn_cast<GlobalVariable>(data.base))
    type = dyn_cast<StructType>(global->getValueType());
  else if (field == nullptr || !field->hasAllZeroIndices())
    return std::nullopt;
  constexpr unsigned fixedFields = 7;
  if (!data.has(MapFlags::OMP_MAP_PTR_AND_OBJ) || type == nullptr || !type->isLiteral() ||
      type->getNumElements() < fixedFields || !type->getElementType(0)->isPointerTy())
    return std::nullopt;
  return Descriptor{data.base, type};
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
