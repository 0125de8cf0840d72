// A fork is a direct call. To LLVM a region is an ordinary function that it must not inline, so
// that its interprocedural passes work across the fork.
#include "ir/Forks.h"

namespace ompspirv {
namespace {

SmallVector<Value *> parametersOf(Function &function, size_t first = 0) {
  return SmallVector<Value *>(make_pointer_range(drop_begin(function.args(), first)));
}

/// Takes (request, controls) and then the shared values.
Function *createRegion(const ParallelConstruct &construct) {
  Function &body = construct.body;
  IRBuilder<> builder(body.getContext());
  SmallVector<Type *> parameters{builder.getInt32Ty(), builder.getPtrTy()};
  append_range(parameters, construct.sharedTypes);
  Function *region = createFunction(*body.getParent(), body.getName() + ".region",
                                    builder.getVoidTy(), parameters);
  region->addFnAttr(attribute::region);
  region->addFnAttr(Attribute::NoInline);
  region->addFnAttr(Attribute::NoDuplicate);
  for (const StringRef kind :
       {attribute::anonymous, attribute::whyNotAnonymous, attribute::combined, attribute::spreads})
    if (body.hasFnAttribute(kind))
      region->addFnAttr(body.getFnAttribute(kind));

  builder.SetInsertPoint(&region->getEntryBlock());
  // Where idle threads do no harm the whole group enters, so that barriers stay uniform.
  Value *request = region->getArg(0);
  Value *workerLimit = builder.getInt32(0);
  if (body.hasFnAttribute(attribute::anonymous))
    std::swap(request, workerLimit);
  emitCall(builder, primitive::regionSize, {request, workerLimit});
  emitCall(builder, service::beginRegion, {region->getArg(1), workerLimit});
  construct.emitBody(builder, parametersOf(*region, 2));
  builder.CreateRetVoid();
  return region;
}

Function *createNested(const ParallelConstruct &construct) {
  Function &body = construct.body;
  Function *nested = createFunction(*body.getParent(), body.getName() + ".nested",
                                    Type::getVoidTy(body.getContext()), construct.sharedTypes);
  nested->addFnAttr(attribute::nested);
  IRBuilder<> builder(&nested->getEntryBlock());
  Value *saved = createLocal(*nested, savedStateBytes, Align(8));
  emitCall(builder, service::enterNested, saved);
  construct.emitBody(builder, parametersOf(*nested));
  emitCall(builder, service::leaveNested, saved);
  builder.CreateRetVoid();
  return nested;
}

void emitFork(IRBuilderBase &builder, Function *region, Value *request, ArrayRef<Value *> shared) {
  SmallVector<Value *> arguments{request, emitCall(builder, service::controls)};
  append_range(arguments, shared);
  emitCoercedCall(builder, region, arguments);
}

Function *takeOverAsEntry(Function &body, ArrayRef<Type *> parameters) {
  Function *entry =
      createFunction(*body.getParent(), "", Type::getVoidTy(body.getContext()), parameters);
  entry->takeName(&body);
  entry->setLinkage(GlobalValue::ExternalLinkage);
  body.setName(entry->getName() + ".body");
  body.setLinkage(GlobalValue::InternalLinkage);
  body.removeFnAttr(attribute::kernel);
  return entry;
}

} // namespace

void emitParallel(IRBuilderBase &builder, const ParallelConstruct &construct,
                  ArrayRef<Value *> shared, function_ref<Value *(IRBuilderBase &)> emitRequest) {
  Value *isSerial = builder.CreateICmpEQ(emitCall(builder, primitive::place),
                                         builder.getInt32(static_cast<uint32_t>(Place::Serial)));
  Instruction *forks = nullptr;
  Instruction *nests = nullptr;
  SplitBlockAndInsertIfThenElse(isSerial, builder.GetInsertPoint(), &forks, &nests);
  builder.SetInsertPoint(forks);
  emitFork(builder, createRegion(construct), emitRequest(builder), shared);
  builder.SetInsertPoint(nests);
  emitCoercedCall(builder, createNested(construct), shared);
}

Function *forkAtOnce(Function &entry) {
  const ArrayRef<Type *> types = entry.getFunctionType()->params();
  Function *region = createRegion({entry, types, [&](IRBuilderBase &builder, auto shared) {
                                     emitCall(builder, &entry, shared);
                                   }});
  Function *serialPart = takeOverAsEntry(entry, types);
  IRBuilder<> builder(&serialPart->getEntryBlock());
  emitFork(builder, region, builder.getInt32(0), parametersOf(*serialPart));
  builder.CreateRetVoid();
  return serialPart;
}

Function *createEntry(Function &body, const Kernel &kernel, BodyEmitter emitBody) {
  Type *word = Type::getInt64Ty(body.getContext());
  const uint32_t count = kernel.argumentWords();
  const bool isSpilled = count > maxDirectArguments;
  Function *entry = takeOverAsEntry(body, SmallVector<Type *>(isSpilled ? 1 : count, word));
  forceInlining(body);

  IRBuilder<> builder(&entry->getEntryBlock());
  SmallVector<Value *> words = parametersOf(*entry);
  if (isSpilled) {
    Value *array = builder.CreateIntToPtr(words.pop_back_val(), builder.getPtrTy(GlobalSpace));
    for (uint32_t index = 0; index < count; ++index)
      words.push_back(builder.CreateLoad(word, builder.CreateConstGEP1_32(word, array, index)));
  }
  emitBody(builder, words);
  builder.CreateRetVoid();
  return entry;
}

} // namespace ompspirv
