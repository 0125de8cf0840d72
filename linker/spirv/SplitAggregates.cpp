// Struct and array values are taken apart, so that later passes see every pointer and odd integer.
#include "spirv/Legalise.h"

namespace ompspirv {
namespace {

using Path = SmallVector<unsigned, 2>;

Value *emitFieldAddress(IRBuilderBase &builder, Value *base, Type *type, const Path &path,
                        Align &alignment) {
  SmallVector<Value *> indices{builder.getInt32(0)};
  for (const unsigned index : path)
    indices.push_back(builder.getInt32(index));
  const uint64_t offset =
      builder.GetInsertBlock()->getDataLayout().getIndexedOffsetInType(type, indices);
  alignment = commonAlignment(alignment, offset);
  return builder.CreateInBoundsPtrAdd(base, builder.getInt64(offset));
}

class AggregateSplitter {
public:
  /// The scalar at `path` in an aggregate value.
  Value *field(Value *whole, const Path &path) {
    if (path.empty())
      return whole;
    if (auto *constant = dyn_cast<Constant>(whole))
      return field(constant->getAggregateElement(path.front()), Path(drop_begin(path)));
    if (auto *insert = dyn_cast<InsertValueInst>(whole))
      return ArrayRef(path).take_front(insert->getNumIndices()) == insert->getIndices()
                 ? field(insert->getInsertedValueOperand(),
                         Path(drop_begin(path, insert->getNumIndices())))
                 : field(insert->getAggregateOperand(), path);
    if (auto *extract = dyn_cast<ExtractValueInst>(whole)) {
      Path longer(extract->getIndices());
      longer.append(path);
      return field(extract->getAggregateOperand(), longer);
    }
    if (const auto known = fields.find({whole, path}); known != fields.end())
      return known->second;
    Value *made = makeField(cast<Instruction>(whole), path);
    fields[{whole, path}] = made;
    return made;
  }

  void splitStore(StoreInst &store, const Path &path) {
    Type *whole = store.getValueOperand()->getType();
    const Type *type = ExtractValueInst::getIndexedType(whole, path);
    if (type->isAggregateType()) {
      const uint64_t count =
          type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
      for (unsigned index = 0; index < count; ++index) {
        Path longer = path;
        longer.push_back(index);
        splitStore(store, longer);
      }
      return;
    }
    IRBuilder<> builder(&store);
    Align alignment = store.getAlign();
    Value *address = emitFieldAddress(builder, store.getPointerOperand(), whole, path, alignment);
    builder.CreateAlignedStore(field(store.getValueOperand(), path), address, alignment,
                               store.isVolatile());
  }

private:
  Value *makeField(Instruction *whole, const Path &path) {
    IRBuilder<> builder(whole);
    Type *type = ExtractValueInst::getIndexedType(whole->getType(), path);
    if (auto *load = dyn_cast<LoadInst>(whole)) {
      Align alignment = load->getAlign();
      Value *address =
          emitFieldAddress(builder, load->getPointerOperand(), load->getType(), path, alignment);
      return builder.CreateAlignedLoad(type, address, alignment, load->isVolatile());
    }
    if (auto *choice = dyn_cast<SelectInst>(whole)) {
      Value *ifTrue = field(choice->getTrueValue(), path);
      return builder.CreateSelect(choice->getCondition(), ifTrue,
                                  field(choice->getFalseValue(), path));
    }
    auto *phi = dyn_cast<PHINode>(whole);
    if (phi == nullptr)
      return field(cast<FreezeInst>(whole)->getOperand(0), path);
    PHINode *part = builder.CreatePHI(type, phi->getNumIncomingValues());
    fields[{whole, path}] = part;
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      part->addIncoming(field(value, path), block);
    return part;
  }

  std::map<std::pair<Value *, Path>, Value *> fields;
};

} // namespace

void splitAggregates(Unit &unit) {
  AggregateSplitter splitter;
  SmallVector<Instruction *> obsolete;
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> scalars;
  for (Instruction *instruction : instructionsOf<Instruction>(*unit.module)) {
    auto *extract = dyn_cast<ExtractValueInst>(instruction);
    auto *store = dyn_cast<StoreInst>(instruction);
    // A compare-and-swap gives a struct too. It stays whole, with the extraction of its old value,
    // until CallAtomicBuiltins.cpp makes one call of both.
    if (isa<AtomicCmpXchgInst>(instruction) ||
        (extract != nullptr && isa<AtomicCmpXchgInst>(extract->getAggregateOperand())))
      continue;
    if (instruction->getType()->isAggregateType()) {
      obsolete.push_back(instruction);
    } else if (extract != nullptr) {
      scalars.emplace_back(
          extract, splitter.field(extract->getAggregateOperand(), Path(extract->getIndices())));
    } else if (store != nullptr && store->getValueOperand()->getType()->isAggregateType()) {
      splitter.splitStore(*store, {});
      obsolete.push_back(store);
    }
  }
  for (const auto &[extract, scalar] : scalars)
    replaceInstruction(extract, scalar);
  for (Instruction *instruction : obsolete)
    replaceInstruction(
        instruction, instruction->use_empty() ? nullptr : PoisonValue::get(instruction->getType()));
}

} // namespace ompspirv
