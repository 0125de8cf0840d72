// Flang works out what to map as if every array were contiguous, and as if a dimension with a
// single subscript had one element.
#include "MapItems.h"

#include <llvm/ADT/StringExtras.h>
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

/// What is known of one dimension of a section. The rest is null.
struct Dimension {
  /// Of the whole array.
  Value *extent = nullptr;
  Value *count = nullptr;
};

/// Gives the size of an element, if it is a number; or 0.
uint64_t findExtents(IRBuilderBase &builder, const MapItem &item, const ItemName &name,
                     MutableArrayRef<Dimension> dimensions) {
  const std::optional<Descriptor> descriptor = Descriptor::of(item);
  const auto *element = dyn_cast<GetElementPtrInst>(item.begin);
  Value *offset =
      element != nullptr && element->getNumIndices() == 1 ? element->getOperand(1) : nullptr;
  StringRef type = name.arrayType();
  for (const auto [each, dimension] : enumerate(dimensions)) {
    const auto [extent, rest] = type.split('x');
    type = rest;
    if (offset != nullptr &&
        !match(offset, m_Add(m_Mul(m_Value(offset), m_Value(dimension.extent)), m_Value())))
      offset = nullptr;
    if (descriptor && descriptor->rank() == dimensions.size())
      dimension.extent = descriptor->load(builder, each, Descriptor::Extent);
    else if (uint64_t constant = 0; !extent.getAsInteger(10, constant))
      dimension.extent = builder.getInt64(constant);
  }
  const unsigned parts = type.consume_front("complex<") ? 2 : 1;
  unsigned bits = 0;
  if (type.consume_front("f") || type.consume_front("i"))
    type.consumeInteger(10, bits);
  return parts * bits / 8;
}

/// The number of subscripts in `:`, `4` or `2:5`. For `2:` and `:5` it guesses that the array
/// starts at 1.
Value *readCount(IRBuilderBase &builder, StringRef subscript, Value *extent) {
  const auto [lower, upper] = subscript.split(':');
  int64_t first = 1;
  int64_t last = 1;
  if (subscript == ":")
    return extent;
  if (!mayBeSeveral(subscript))
    return builder.getInt64(1);
  if (!lower.empty() && lower.getAsInteger(10, first))
    return nullptr;
  if (upper.empty())
    return extent != nullptr ? builder.CreateSub(extent, builder.getInt64(first - 1)) : nullptr;
  return upper.getAsInteger(10, last) ? nullptr : builder.getInt64(last - first + 1);
}

/// Flang's size is `1 * count[0] * count[1] * element`. Where constants have been folded together,
/// the text tells them, and their product checks a guess. False if one is not known.
bool findCounts(IRBuilderBase &builder, Value *size, uint64_t elementBytes,
                ArrayRef<StringRef> subscripts, MutableArrayRef<Dimension> dimensions) {
  match(size, m_Select(m_Value(), m_Zero(), m_Value(size)));
  Value *rest = size;
  size_t folded = dimensions.size();
  const bool isFolded = !match(size, m_Mul(m_Value(rest), m_Value()));
  while (folded > 0 && match(rest, m_Mul(m_Value(rest), m_Value(dimensions[folded - 1].count))))
    --folded;
  Value *product = builder.getInt64(isFolded ? elementBytes : 1);
  bool isGuessed = false;
  for (const auto [subscript, dimension] : zip(subscripts, dimensions.take_front(folded))) {
    dimension.count = readCount(builder, subscript, dimension.extent);
    if (dimension.count == nullptr)
      return false;
    isGuessed |= subscript.starts_with(":") != subscript.ends_with(":");
    product = builder.CreateMul(product, dimension.count);
  }
  return !isGuessed || product == rest;
}

/// Whether the section takes a part of one dimension, and several subscripts of a later one.
Value *emitHasHoles(IRBuilderBase &builder, const MapItem &item, const ItemName &name,
                    ArrayRef<StringRef> subscripts) {
  if (all_of(subscripts.drop_back(), [](StringRef each) { return each == ":"; }) ||
      none_of(subscripts.drop_front(), mayBeSeveral))
    return builder.getFalse();
  SmallVector<Dimension> dimensions(subscripts.size());
  const uint64_t elementBytes = findExtents(builder, item, name, dimensions);
  if (!findCounts(builder, item.size, elementBytes, subscripts, dimensions) ||
      dimensions.front().extent == nullptr)
    refuse(name.place(), "cannot tell whether '" + name.expression +
                             "' is contiguous. Write `:` for a whole dimension, and both bounds "
                             "for a part of one");
  Value *isPartial = builder.getFalse();
  Value *hasHoles = builder.getFalse();
  for (const Dimension &dimension : dimensions) {
    hasHoles = builder.CreateOr(
        hasHoles,
        builder.CreateAnd(isPartial, builder.CreateICmpSGT(dimension.count, builder.getInt64(1))));
    if (dimension.extent != nullptr && dimension.count != dimension.extent)
      isPartial =
          builder.CreateOr(isPartial, builder.CreateICmpSLT(dimension.count, dimension.extent));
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
  builder.CreateUnreachable();
  ReturnInst::Create(module.getContext(), end);
  return function;
}

/// At run time, unless it is known now.
void refuseIf(IRBuilderBase &builder, Value *holds, const ItemName &name, StringRef remedy) {
  const std::string problem = (name.isKnown() ? "'" + name.expression.str() + "'" : "an array") +
                              " is not contiguous, and cannot be mapped. " + remedy.str();
  if (holds == builder.getTrue())
    refuse(name.place(), problem);
  // The runtime takes the message for a format.
  const std::string format = join(split(problem, '%'), "%%");
  if (holds != builder.getFalse())
    builder.CreateCall(stopFunction(*builder.GetInsertBlock()->getModule()),
                       {holds, builder.CreateGlobalString("omp-spirv: " + format),
                        builder.CreateGlobalString(name.file),
                        builder.getInt32(name.findDirective())});
}

} // namespace

void repairSection(IRBuilderBase &builder, MapItem &item, const ItemName &name) {
  const SmallVector<StringRef> subscripts = subscriptsOf(name.expression);
  const auto *single = find_if(subscripts, isSingle);
  if (subscripts.size() < 2)
    return;
  refuseIf(builder,
           std::any_of(single, subscripts.end(), mayBeSeveral)
               ? builder.getTrue()
               : emitHasHoles(builder, item, name, subscripts),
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

void useElementSize(IRBuilderBase &builder, MapItem &item, Value *flangsBegin) {
  const std::optional<Descriptor> descriptor = Descriptor::of(item);
  if (!descriptor)
    return;
  // A letter is an integer to LLVM. For true integers, nothing changes.
  auto *element = dyn_cast<GetElementPtrInst>(flangsBegin);
  uint64_t unit = 0;
  if (descriptor->rank() == 0)
    match(item.size, m_Select(m_Value(), m_Zero(), m_ConstantInt(unit)));
  else if (element != nullptr && element->getSourceElementType()->isIntegerTy())
    unit = element->getSourceElementType()->getIntegerBitWidth() / 8;
  if (!is_contained({1U, 2U, 4U}, unit))
    return;
  Value *bytes = descriptor->loadElementBytes(builder);
  item.size = builder.CreateMul(builder.CreateExactSDiv(item.size, builder.getInt64(unit)), bytes);
  if (element != nullptr && item.begin == element)
    item.begin = builder.CreatePtrAdd(element->getPointerOperand(),
                                      builder.CreateMul(element->getOperand(1), bytes));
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
