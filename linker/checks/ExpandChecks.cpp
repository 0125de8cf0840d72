// Looking an address up in the table takes dozens of instructions. The answer is a range, though,
// and the next access from the same pointer mostly lies in it, which takes two to test.
#include "checks/Checks.h"

namespace ompspirv {

RangeCaches::Cache RangeCaches::of(Check check) {
  const MDNode *note = check.call->getMetadata(cacheNote);
  return of(*check.call->getFunction(),
            note != nullptr ? mdconst::extract<Constant>(note->getOperand(0))
                            : getUnderlyingObject(check[Check::Pointer], /*MaxLookup=*/0),
            check.access(), constantArgument(check.call, Check::Bytes));
}

RangeCaches::Cache RangeCaches::of(Function &function, const Value *key, checks::Access access,
                                   uint64_t bytes) {
  const auto [entry, isNew] = caches.try_emplace({&function, key, access, bytes});
  if (isNew) {
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    entry->second = {createLocal(function, builder.getInt64Ty()),
                     createLocal(function, builder.getInt32Ty()), bytes};
    builder.CreateStore(builder.getInt64(0), entry->second.begin);
    builder.CreateStore(builder.getInt32(0), entry->second.starts);
  }
  return entry->second;
}

Value *RangeCaches::Cache::emitMiss(IRBuilderBase &builder, Value *address) const {
  Type *word = builder.getInt64Ty();
  Value *offset = builder.CreateSub(address, builder.CreateLoad(word, begin));
  return builder.CreateICmpUGE(
      offset, builder.CreateZExt(builder.CreateLoad(builder.getInt32Ty(), starts), word));
}

void RangeCaches::Cache::emitFill(IRBuilderBase &builder, Value *address, Value *range) const {
  Value *below = builder.CreateLShr(range, 32);
  builder.CreateStore(builder.CreateSub(address, below), begin);
  Value *length = builder.CreateTrunc(builder.CreateAdd(below, range), builder.getInt32Ty());
  builder.CreateStore(
      builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, length,
                                    builder.getInt32(std::min<uint64_t>(bytes - 1, UINT32_MAX))),
      starts);
}

namespace {

void stopBefore(Instruction *next) {
  IRBuilder<> builder(next);
  emitCall(builder, primitive::stop);
  changeToUnreachable(next);
}

void readCache(CallInst *call, RangeCaches &caches) {
  const RangeCaches::Cache cache =
      caches.of(*call->getFunction(), call->getArgOperand(0),
                static_cast<checks::Access>(constantArgument(call, 2)), constantArgument(call, 1));
  AllocaInst *wanted = constantArgument(call, 3) != 0 ? cache.starts : cache.begin;
  IRBuilder<> builder(call);
  Value *value = builder.CreateLoad(wanted->getAllocatedType(), wanted);
  replaceInstruction(call, builder.CreateZExt(value, call->getType()));
}

void expand(Check check, Function *lookUp, RangeCaches &caches) {
  std::optional<RangeCaches::Cache> cache;
  if (isa<ConstantInt>(check[Check::Bytes]))
    cache = caches.of(check);
  IRBuilder<> builder(check.call);
  Value *address = builder.CreatePtrToInt(check[Check::Pointer], builder.getInt64Ty());
  if (cache)
    builder.SetInsertPoint(emitRareBranch(builder, cache->emitMiss(builder, address)));
  Value *range = emitCall(builder, lookUp, check.argumentsWith(address));
  stopBefore(
      emitRareBranch(builder, builder.CreateICmpEQ(range, builder.getInt64(checks::refused))));
  if (cache)
    cache->emitFill(builder, address, range);
  check.call->eraseFromParent();
}

} // namespace

void expandChecks(Unit &unit, RangeCaches &caches) {
  Module &module = *unit.module;
  if (!hasPendingChecks(module))
    return;
  Function *lookUp = unit.extractor.import(service::checkAddress);
  Function *report = unit.extractor.import(service::reportOutside);
  for (CallInst *call : callsTo(module, primitive::checkedRange))
    readCache(call, caches);
  for (const Check check : checksIn(module))
    expand(check, lookUp, caches);
  // Each stop removes the rest of its block, which may hold another such call.
  for (Function *outside = declare(module, primitive::outside); !outside->use_empty();) {
    auto *call = cast<CallInst>(outside->user_back());
    call->setCalledFunction(report);
    stopBefore(call->getNextNode());
  }
  forgetInferredAttributes(module);
  unit.run("globaldce,function(sroa<modify-cfg>,early-cse,simplifycfg)");
}

} // namespace ompspirv
