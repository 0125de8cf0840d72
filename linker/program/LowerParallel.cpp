// A parallel construct becomes a direct call: to a region in the serial part, and to a nested form
// anywhere else. To LLVM a region is an ordinary function that it must not inline, so that its
// interprocedural passes work across the fork.
#include "program/Program.h"

namespace ompspirv {
namespace {

/// Calls clang's outlined function, whose first two parameters point to thread ids that only the
/// runtime would read.
void emitBody(IRBuilderBase &builder, Function &body, iterator_range<Argument *> parameters) {
  Value *id = createLocal(*builder.GetInsertBlock()->getParent(), builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(0), id);
  SmallVector<Value *> arguments{id, id};
  append_range(arguments, make_pointer_range(parameters));
  emitCall(builder, &body, arguments);
}

/// Takes (request, controls) and then `shared`. The builder is left after the prologue.
Function *startRegion(IRBuilderBase &builder, Function &body, ArrayRef<Type *> shared) {
  SmallVector<Type *> parameters{builder.getInt32Ty(), builder.getPtrTy()};
  parameters.append(shared.begin(), shared.end());
  Function *region = createFunction(*body.getParent(), body.getName() + ".region",
                                    builder.getVoidTy(), parameters);
  region->addFnAttr(attribute::region);
  region->addFnAttr(Attribute::NoInline);
  region->addFnAttr(Attribute::NoDuplicate);
  for (const StringRef kind : {attribute::anonymous, attribute::combined})
    if (body.hasFnAttribute(kind))
      region->addFnAttr(kind);

  builder.SetInsertPoint(&region->getEntryBlock());
  // Where idle threads do no harm the whole group enters, so that barriers stay uniform.
  Value *request = region->getArg(0);
  Value *workerLimit = builder.getInt32(0);
  if (body.hasFnAttribute(attribute::anonymous))
    std::swap(request, workerLimit);
  emitCall(builder, primitive::regionSize, builder.getVoidTy(), {request, workerLimit});
  emitCall(builder, "__omp_spirv_begin_region", builder.getVoidTy(),
           {region->getArg(1), workerLimit});
  return region;
}

ArrayRef<Type *> sharedTypes(Function &body) {
  return body.getFunctionType()->params().drop_front(2);
}

Function *createRegion(Function &body) {
  IRBuilder<> builder(body.getContext());
  Function *region = startRegion(builder, body, sharedTypes(body));
  emitBody(builder, body, drop_begin(region->args(), 2));
  builder.CreateRetVoid();
  return region;
}

Function *createNested(Function &body) {
  Function *nested = createFunction(*body.getParent(), body.getName() + ".nested",
                                    Type::getVoidTy(body.getContext()), sharedTypes(body));
  nested->addFnAttr(attribute::nested);
  IRBuilder<> builder(&nested->getEntryBlock());
  Value *saved = createLocal(*nested, savedStateBytes, Align(8));
  emitCall(builder, "__omp_spirv_enter_nested", builder.getVoidTy(), saved);
  emitBody(builder, body, nested->args());
  emitCall(builder, "__omp_spirv_leave_nested", builder.getVoidTy(), saved);
  builder.CreateRetVoid();
  return nested;
}

void emitFork(IRBuilderBase &builder, Function *region, Value *request, ArrayRef<Value *> shared) {
  SmallVector<Value *> arguments{request,
                                 emitCall(builder, "__omp_spirv_controls", builder.getPtrTy())};
  arguments.append(shared.begin(), shared.end());
  emitCoercedCall(builder, region, arguments);
}

void lowerConstruct(ParallelCall construct) {
  Function &body = *construct.body();
  // Inlined now, it would be simplified twice, though a kernel keeps only one of its two callers.
  body.removeFnAttr(Attribute::AlwaysInline);
  SmallVector<Value *> shared = construct.arguments();
  // Scalars were cast to pointers to fit the array, which would make them look like addresses.
  for (Value *&argument : shared)
    if (auto *cast = dyn_cast<IntToPtrInst>(argument))
      argument = cast->getOperand(0);

  IRBuilder<> builder(construct.call);
  Value *isSerial = builder.CreateICmpEQ(emitCall(builder, primitive::place, builder.getInt32Ty()),
                                         builder.getInt32(static_cast<uint32_t>(Place::Serial)));
  Instruction *forks = nullptr;
  Instruction *nests = nullptr;
  SplitBlockAndInsertIfThenElse(isSerial, construct.call, &forks, &nests);
  builder.SetInsertPoint(forks);
  emitFork(builder, createRegion(body), construct.emitRequest(builder), shared);
  builder.SetInsertPoint(nests);
  emitCoercedCall(builder, createNested(body), shared);
  construct.call->eraseFromParent();
}

/// All threads run a bare kernel from its first line.
void forkAtOnce(KernelSource &kernel) {
  Function &body = *kernel.entry;
  IRBuilder<> builder(body.getContext());
  const ArrayRef<Type *> types = body.getFunctionType()->params();
  Function *region = startRegion(builder, body, types);
  emitCall(builder, &body, SmallVector<Value *>(make_pointer_range(drop_begin(region->args(), 2))));
  builder.CreateRetVoid();

  kernel.entry = createFunction(*body.getParent(), "", builder.getVoidTy(), types);
  kernel.entry->takeName(&body);
  kernel.entry->setLinkage(GlobalValue::ExternalLinkage);
  body.setLinkage(GlobalValue::InternalLinkage);
  builder.SetInsertPoint(&kernel.entry->getEntryBlock());
  emitFork(builder, region, builder.getInt32(0),
           SmallVector<Value *>(make_pointer_range(kernel.entry->args())));
  builder.CreateRetVoid();
}

} // namespace

void lowerParallel(Program &program) {
  for (CallInst *call : callsTo(*program.module, ParallelCall::name))
    lowerConstruct({call});
  for (KernelSource &kernel : program.kernels)
    if (kernel.description.bare)
      forkAtOnce(kernel);
}

} // namespace ompspirv
