// Flang works out what to map as if every array were contiguous, and as if a dimension with a
// single subscript had one element.
#include "MapItems.h"

#include <llvm/IR/PatternMatch.h>

namespace ompspirv {
namespace {

using namespace PatternMatch;

/// The texts between the last pair of brackets.
SmallVector<StringRef> subscriptsOf(StringRef expression) {
  SmallVector<StringRef> subscripts;
  if (!expression.consume_back(")"))
    return {};
  int depth = 0;
  for (size_t at = expression.size(); at-- > 0;) {
    const char letter = expression[at];
    if (depth == 0 && (letter == ',' || letter == '(')) {
      subscripts.insert(subscripts.begin(), expression.substr(at + 1));
      expression = expression.take_front(at);
      if (letter == '(')
        break;
    } else {
      depth += static_cast<int>(letter == ')') - static_cast<int>(letter == '(');
    }
  }
  return subscripts;
}

bool isSingle(StringRef subscript) { return !subscript.contains(':'); }
bool mayBeSeveral(StringRef subscript) {
  return !isSingle(subscript) &&
         (subscript == ":" || subscript.split(':').first != subscript.split(':').second);
}

/// Flang's offset is `(first[2] * extent[1] + first[1]) * extent[0] + first[0]`. Gives each
/// `first`, or nothing where constants have been folded together.
SmallVector<Value *> takeApart(Value *offset, unsigned rank) {
  SmallVector<Value *> firsts;
  for (Value *first = nullptr; firsts.size() + 1 < rank; firsts.push_back(first))
    if (!match(offset, m_Add(m_Mul(m_Value(offset), m_Value()), m_Value(first))))
      return {};
  firsts.push_back(offset);
  return firsts;
}

/// The number of subscripts in `:`, `4` or `2:5`; or null.
Value *readCount(IRBuilderBase &builder, StringRef subscript, Value *extent) {
  int64_t first = 0;
  int64_t last = 0;
  if (subscript == ":")
    return extent;
  if (mayBeSeveral(subscript) && (subscript.split(':').first.getAsInteger(10, first) ||
                                  subscript.split(':').second.getAsInteger(10, last)))
    return nullptr;
  return builder.getInt64(last - first + 1);
}

/// Flang's size is `1 * count[0] * count[1] * element`. Where that has been folded, the text may
/// tell. A count that is not known is null.
SmallVector<Value *> findCounts(IRBuilderBase &builder, Value *size, ArrayRef<StringRef> subscripts,
                                ArrayRef<Value *> extents) {
  SmallVector<Value *> counts(subscripts.size());
  Value *product = nullptr;
  match(size, m_Select(m_Value(), m_Zero(), m_Value(size)));
  bool isIntact = match(size, m_Mul(m_Value(product), m_Value()));
  for (size_t each = counts.size(); each-- > 0;) {
    isIntact = isIntact && match(product, m_Mul(m_Value(product), m_Value(counts[each])));
    if (!isIntact)
      counts[each] = readCount(builder, subscripts[each], extents[each]);
  }
  return counts;
}

/// Of the whole array. One that is not known is null.
SmallVector<Value *> findExtents(IRBuilderBase &builder, const MapItem &item, unsigned rank) {
  SmallVector<Value *> extents(rank);
  const auto *element = dyn_cast<GetElementPtrInst>(item.begin);
  const auto *global = dyn_cast<GlobalVariable>(item.base);
  if (const auto descriptor = Descriptor::of(item); descriptor && descriptor->rank() == rank) {
    for (unsigned each = 0; each < rank; ++each)
      extents[each] = descriptor->load(builder, each, Descriptor::Extent);
  } else if (element != nullptr && element->getNumIndices() == 1) {
    Value *offset = element->getOperand(1);
    for (unsigned each = 0; each + 1 < rank; ++each)
      if (Value *extent = nullptr;
          match(offset, m_Add(m_Mul(m_Value(offset), m_Value(extent)), m_Value())))
        extents[each] = extent;
  } else if (element != nullptr || global != nullptr) {
    Type *type = element != nullptr ? element->getSourceElementType() : global->getValueType();
    for (unsigned each = rank; each-- > 0 && type->isArrayTy(); type = type->getArrayElementType())
      extents[each] = builder.getInt64(type->getArrayNumElements());
  }
  return extents;
}

/// Whether the section takes a part of one dimension, and several subscripts of a later one.
Value *emitHasHoles(IRBuilderBase &builder, const MapItem &item, ArrayRef<StringRef> subscripts) {
  const SmallVector<Value *> extents = findExtents(builder, item, subscripts.size());
  Value *isPartial = builder.getFalse();
  Value *hasHoles = builder.getFalse();
  for (const auto [count, extent] :
       zip(findCounts(builder, item.size, subscripts, extents), extents)) {
    if (count != nullptr)
      hasHoles = builder.CreateOr(
          hasHoles,
          builder.CreateAnd(isPartial, builder.CreateICmpSGT(count, builder.getInt64(1))));
    if (count != nullptr && extent != nullptr && count != extent)
      isPartial = builder.CreateOr(isPartial, builder.CreateICmpSLT(count, extent));
  }
  return builder.CreateLogicalAnd(builder.CreateICmpSGT(item.size, builder.getInt64(0)), hasHoles);
}

/// Takes (whether to stop, message, file, line).
Function *stopFunction(Module &module) {
  constexpr StringLiteral name = "omp_spirv.stop_if";
  if (Function *existing = module.getFunction(name))
    return existing;
  IRBuilder<> builder(module.getContext());
  Type *pointer = builder.getPtrTy();
  Function *function = Function::Create(
      FunctionType::get(builder.getVoidTy(),
                        {builder.getInt1Ty(), pointer, pointer, builder.getInt32Ty()}, false),
      GlobalValue::InternalLinkage, name, module);
  const auto block = [&] { return BasicBlock::Create(module.getContext(), "", function); };
  builder.SetInsertPoint(block());
  BasicBlock *stops = block();
  BasicBlock *end = block();
  builder.CreateCondBr(function->getArg(0), stops, end);
  builder.SetInsertPoint(stops);
  builder.CreateCall(module.getOrInsertFunction("_FortranAReportFatalUserError",
                                                builder.getVoidTy(), pointer, pointer,
                                                builder.getInt32Ty()),
                     {function->getArg(1), function->getArg(2), function->getArg(3)});
  builder.CreateBr(end);
  ReturnInst::Create(module.getContext(), end);
  return function;
}

/// At run time, unless it is known now.
void refuseIf(IRBuilderBase &builder, Value *holds, const ItemName &name, StringRef remedy) {
  const std::string problem = (name.isKnown() ? "'" + name.expression.str() + "'" : "an array") +
                              " is not contiguous, and cannot be mapped. " + remedy.str();
  if (holds == builder.getTrue())
    refuse(name.place(), problem);
  if (holds != builder.getFalse())
    builder.CreateCall(stopFunction(*builder.GetInsertBlock()->getModule()),
                       {holds, builder.CreateGlobalString("omp-spirv: " + problem),
                        builder.CreateGlobalString(name.file),
                        builder.getInt32(name.findDirective())});
}

} // namespace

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

void repairSection(IRBuilderBase &builder, MapItem &item, const ItemName &name) {
  const SmallVector<StringRef> subscripts = subscriptsOf(name.expression);
  const auto *single = find_if(subscripts, isSingle);
  if (subscripts.size() < 2)
    return;
  refuseIf(builder,
           std::any_of(single, subscripts.end(), mayBeSeveral)
               ? builder.getTrue()
               : emitHasHoles(builder, item, subscripts),
           name, "Map whole columns, or copy the section to an array of its own");
  if (subscripts.end() - single < 2)
    return;
  // With an index for each dimension, the array's shape is a constant and the address is right.
  auto *element = dyn_cast<GetElementPtrInst>(item.begin);
  if (element == nullptr || element->getNumIndices() != 1)
    return;
  const std::optional<Descriptor> descriptor = Descriptor::of(item);
  const SmallVector<Value *> firsts = takeApart(element->getOperand(1), subscripts.size());
  if (!descriptor || descriptor->rank() != firsts.size())
    refuse(name.place(), "flang would map the wrong elements for '" + name.expression +
                             "'. Write the subscript " + *single + " as " + *single + ":" +
                             *single + ", and likewise any other before the last");
  item.begin = element->getPointerOperand();
  for (const auto [dimension, first] : enumerate(firsts))
    item.begin = builder.CreatePtrAdd(
        item.begin,
        builder.CreateMul(first, descriptor->load(builder, dimension, Descriptor::Stride)));
}

std::optional<MapItem> coverGaps(IRBuilderBase &builder, MapItem &item, const ItemName &name,
                                 bool isRegion) {
  const std::optional<Descriptor> descriptor = Descriptor::of(item);
  if (!descriptor || descriptor->rank() == 0)
    return std::nullopt;
  Value *zero = builder.getInt64(0);
  Value *packed = descriptor->loadElementBytes(builder);
  Value *lowest = zero;
  Value *span = packed;
  Value *hasGaps = builder.getFalse();
  for (unsigned dimension = 0; dimension < descriptor->rank(); ++dimension) {
    Value *extent = descriptor->load(builder, dimension, Descriptor::Extent);
    Value *stride = descriptor->load(builder, dimension, Descriptor::Stride);
    Value *steps = builder.CreateSub(extent, builder.getInt64(1));
    hasGaps = builder.CreateOr(hasGaps, builder.CreateAnd(builder.CreateICmpNE(stride, packed),
                                                          builder.CreateIsNotNull(steps)));
    packed = builder.CreateMul(packed, extent);
    Value *reach = builder.CreateMul(steps, stride);
    lowest = builder.CreateAdd(lowest, builder.CreateBinaryIntrinsic(Intrinsic::smin, reach, zero));
    span = builder.CreateAdd(
        span, builder.CreateBinaryIntrinsic(Intrinsic::abs, reach, builder.getFalse()));
  }
  // The descriptor of an array that is not allocated holds anything.
  hasGaps = builder.CreateLogicalAnd(builder.CreateICmpSGT(item.size, zero), hasGaps);
  Value *data = builder.CreateLoad(builder.getPtrTy(), descriptor->address);
  item.begin = builder.CreateSelect(hasGaps, builder.CreatePtrAdd(data, lowest), item.begin);
  Value *isPart = builder.CreateICmpNE(item.size, packed);
  item.size = builder.CreateSelect(hasGaps, span, item.size);

  // The gaps travel too. That does no harm while the host waits for a region, if they go in first.
  const bool comesBack = item.has(MapFlags::OMP_MAP_FROM);
  const bool mayClobber = !isRegion && (comesBack || item.has(MapFlags::OMP_MAP_ALWAYS));
  refuseIf(builder, mayClobber ? hasGaps : builder.CreateLogicalAnd(hasGaps, isPart), name,
           "Map the whole array that it is a section of, or declare it CONTIGUOUS");
  if (!isRegion || !comesBack || item.has(MapFlags::OMP_MAP_TO))
    return std::nullopt;
  return MapItem{data, item.begin, builder.CreateSelect(hasGaps, span, zero), MapFlags::OMP_MAP_TO,
                 item.name};
}

} // namespace ompspirv
