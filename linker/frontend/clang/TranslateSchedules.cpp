// The general path for worksharing loops: clang's calls, with their numbered schedules, become the
// runtime's services. A number that is not known here is refused, and never taken for another.
#include "frontend/clang/Clang.h"

namespace ompspirv {
namespace {

struct KnownSchedule {
  StringLiteral call;
  uint64_t number;
  Schedule schedule;
  bool hasChunk;
};

constexpr StringLiteral dispatch = "__kmpc_dispatch_init_";
/// An `ordered` loop is always dispatched, and has its schedule's number raised by this.
constexpr uint64_t orderedOffset = 32;

constexpr auto knownSchedules = std::to_array<KnownSchedule>({
    {LoopInit::amongThreads, staticChunked, Schedule::Static, true},
    {LoopInit::amongThreads, 34, Schedule::Static, false},
    {LoopInit::amongThreads, 45, Schedule::Static, true}, // With the modifier `simd`.
    {LoopInit::amongTeams, 91, Schedule::Static, true},
    {LoopInit::amongTeams, 92, Schedule::Static, false},
    {dispatch, staticChunked, Schedule::Static, true},
    {dispatch, 34, Schedule::Static, false},
    {dispatch, 35, Schedule::Dynamic, true},
    {dispatch, 36, Schedule::Guided, true},
    {dispatch, 37, Schedule::FromControls, false},
    {dispatch, 38, Schedule::Static, false}, // `auto`.
});

const KnownSchedule &findSchedule(const CallInst *start, uint64_t number) {
  const auto *known = find_if(knownSchedules, [&](const KnownSchedule &each) {
    return each.number == number && calleeName(start).starts_with(each.call);
  });
  if (known == knownSchedules.end())
    throw Error("the loop schedule ", LoopInit{const_cast<CallInst *>(start)}.schedule(),
                " is unknown, in ", readableName(start->getFunction()->getName()));
  return *known;
}

void shareInAdvance(IRBuilderBase &builder, LoopInit init, const KnownFunction &share) {
  SmallVector<Value *> arguments = init.share();
  arguments.push_back(findSchedule(init.call, init.schedule()).hasChunk
                          ? init.chunk()
                          : Constant::getNullValue(init.chunk()->getType()));
  emitCall(builder, share, arguments);
}

/// Takes (location, thread, schedule, lower bound, upper bound, step, chunk).
void beginChunks(IRBuilderBase &builder, CallInst *call) {
  const uint64_t number = LoopInit{call}.schedule();
  const bool isOrdered = number >= staticChunked + orderedOffset;
  const KnownSchedule &known = findSchedule(call, number - (isOrdered ? orderedOffset : 0));
  const bool isSigned = !calleeName(call).ends_with("u");
  Type *word = builder.getInt64Ty();
  Value *lower = builder.CreateIntCast(call->getArgOperand(3), word, isSigned);
  Value *upper = builder.CreateIntCast(call->getArgOperand(4), word, isSigned);
  Value *trips = builder.CreateSelect(
      builder.CreateICmp(isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, upper, lower),
      builder.getInt64(0), builder.CreateAdd(builder.CreateSub(upper, lower), builder.getInt64(1)));
  emitCall(
      builder, service::beginChunks,
      {builder.getInt32(static_cast<uint32_t>(known.schedule)), builder.getInt1(isOrdered), lower,
       trips,
       known.hasChunk ? builder.CreateSExt(call->getArgOperand(6), word) : builder.getInt64(0)});
}

void translate(CallInst *call) {
  IRBuilder<> builder(call);
  const StringRef name = calleeName(call);
  const LoopInit init{call};
  Value *result = nullptr;
  if (name.starts_with(LoopInit::amongThreads))
    shareInAdvance(builder, init,
                   init.pick(service::shareAmongThreads32, service::shareAmongThreads64));
  else if (name.starts_with(LoopInit::amongTeams))
    shareInAdvance(builder, init,
                   init.pick(service::shareAmongTeams32, service::shareAmongTeams64));
  else if (name.starts_with(dispatch))
    beginChunks(builder, call);
  else if (name.starts_with("__kmpc_dispatch_next_"))
    result = emitCall(builder, name.contains("_4") ? service::nextChunk32 : service::nextChunk64,
                      SmallVector<Value *>(drop_begin(call->args(), 2)));
  else if (name.starts_with("__kmpc_dispatch_fini_"))
    emitCall(builder, service::endOrderedIteration);
  else if (!name.ends_with("_static_fini") && name != "__kmpc_dispatch_deinit")
    return;
  replaceInstruction(call, result);
}

} // namespace

void translateSchedules(Program &program) {
  for (Function &function : *program.module)
    if (function.getName().starts_with("__kmpc_"))
      for (CallInst *call : callsTo(function))
        translate(call);
}

} // namespace ompspirv
