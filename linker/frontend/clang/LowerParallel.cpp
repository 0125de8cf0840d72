// Clang's call that starts a parallel region becomes a fork.
#include "frontend/clang/Clang.h"
#include "ir/Forks.h"

namespace ompspirv {
namespace {

Value *emitRequest(IRBuilderBase &builder, ParallelCall construct) {
  Value *request = construct.emitRequest(builder);
  const Attribute freedom = construct.body()->getFnAttribute(freeThreads);
  if (!freedom.isValid())
    return request;
  Value *asksForOne = builder.CreateICmpEQ(request, builder.getInt32(1));
  if (!freedom.getValueAsString().empty())
    asksForOne = builder.CreateOr(
        asksForOne,
        builder.CreateICmpEQ(emitField(builder, LaunchField::ThreadsAsked), builder.getInt64(1)));
  return builder.CreateZExt(asksForOne, request->getType());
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

  // The first two parameters point to thread ids that only clang's own runtime would read.
  const auto emitBody = [&body](IRBuilderBase &builder, ArrayRef<Value *> values) {
    Value *id = createLocal(*builder.GetInsertBlock()->getParent(), builder.getInt32Ty());
    builder.CreateStore(builder.getInt32(0), id);
    SmallVector<Value *> arguments{id, id};
    append_range(arguments, values);
    emitCall(builder, &body, arguments);
  };
  IRBuilder<> builder(construct.call);
  emitParallel(builder, {body, body.getFunctionType()->params().drop_front(2), emitBody}, shared,
               [construct](IRBuilderBase &atFork) { return emitRequest(atFork, construct); });
  construct.call->eraseFromParent();
}

} // namespace

void lowerParallel(Program &program) {
  for (CallInst *call : callsTo(*program.module, ParallelCall::name))
    lowerConstruct({call});
  for (KernelSource &kernel : program.kernels)
    if (kernel.description.bare)
      kernel.entry = forkAtOnce(*kernel.entry);
}

} // namespace ompspirv
