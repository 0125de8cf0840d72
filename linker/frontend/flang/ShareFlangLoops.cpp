// Flang's loops with the default schedule become those that `lower-loops` makes of clang's.
//
// Flang writes `schedule(static)` in the same way, and that promises each thread one block. So a
// kernel that can ask for a thread's number gets blocks.
#include "frontend/clang/Clang.h"
#include "frontend/flang/Flang.h"

namespace ompspirv {
namespace {

using flang::Sharing;

class Loop {
public:
  explicit Loop(CallInst *call) : call(call), builder(call), share(drop_begin(call->args())) {}

  void count(const KnownFunction &narrow, const KnownFunction &wide) {
    replaceInstruction(call, emitCall(builder, pick(narrow, wide), share));
  }

  void takeBlock(const KnownFunction &narrow, const KnownFunction &wide) {
    SmallVector<Value *> arguments = share;
    arguments.push_back(ConstantInt::get(call->getType(), 0));
    emitCall(builder, pick(narrow, wide), arguments);
  }

  void countBlock() {
    Type *type = call->getType();
    Value *one = ConstantInt::get(type, 1);
    builder.CreateStore(one, share[3]);
    replaceInstruction(call,
                       builder.CreateSub(builder.CreateAdd(builder.CreateLoad(type, share[2]), one),
                                         builder.CreateLoad(type, share[1])));
  }

private:
  [[nodiscard]] KnownFunction pick(const KnownFunction &narrow, const KnownFunction &wide) const {
    return call->getType()->isIntegerTy(32) ? narrow : wide;
  }

  CallInst *call;
  IRBuilder<> builder;
  /// (is last, lower bound, upper bound, stride)
  SmallVector<Value *> share;
};

Sharing sharingOf(const CallInst *loop) { return static_cast<Sharing>(constantArgument(loop, 0)); }

Distribution findDistribution(ArrayRef<CallInst *> loops, const FunctionSet &reached) {
  for (CallInst *loop : loops)
    if (const Sharing sharing = sharingOf(loop); reached.contains(loop->getFunction()) &&
                                                 sharing != Sharing::Threads &&
                                                 sharing != Sharing::ThreadsByOne)
      return sharing == Sharing::Teams ? Distribution::AmongTeams : Distribution::AmongThreads;
  return {};
}

void lower(CallInst *call, bool needsBlocks) {
  Function &function = *call->getFunction();
  const Sharing sharing = sharingOf(call);
  const bool isCombined = sharing == Sharing::Combined || sharing == Sharing::CombinedByOne;
  const bool isByOne = sharing == Sharing::ThreadsByOne || sharing == Sharing::CombinedByOne;
  Loop loop(call);
  if (isByOne)
    function.addFnAttr(writtenSchedule);
  if (sharing == Sharing::Teams) {
    loop.count(service::distribute32, service::distribute64);
  } else if (needsBlocks && !isByOne) {
    if (isCombined)
      loop.takeBlock(service::shareAmongTeams32, service::shareAmongTeams64);
    loop.takeBlock(service::shareAmongThreads32, service::shareAmongThreads64);
    loop.countBlock();
  } else if (isCombined) {
    loop.count(service::spread32, service::spread64);
    function.addFnAttr(attribute::combined);
  } else {
    loop.count(service::cyclic32, service::cyclic64);
  }
}

} // namespace

void shareFlangLoops(Program &program) {
  Module &module = *program.module;
  if (Function *counter = module.getFunction(flang::counter))
    counter->replaceAllUsesWith(declare(module, primitive::loopIndex));
  SmallVector<CallInst *> loops = callsTo(module, concat(flang::share, "i32"));
  loops.append(callsTo(module, concat(flang::share, "i64")));
  FunctionSet seeingThreads;
  for (Function *kernel : flangFunctions(module)) {
    if (kernel->getCallingConv() != CallingConv::SPIR_KERNEL)
      continue;
    const FunctionSet reached = withCallees(FunctionSet(from_range, std::array{kernel}));
    if (reached.contains(module.getFunction("omp_get_thread_num")))
      seeingThreads.insert_range(reached);
    kernel->setCallingConv(CallingConv::SPIR_FUNC);
    program.kernels.push_back(
        {.description = {.distribution = findDistribution(loops, reached)}, .entry = kernel});
  }
  for (CallInst *call : loops)
    lower(call, seeingThreads.contains(call->getFunction()));
}

} // namespace ompspirv
