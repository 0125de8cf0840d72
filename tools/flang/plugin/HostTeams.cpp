// A region runs on the host if its `if` clause says so, or there is no device. Flang's code for
// `teams` there hangs after a reduction, and fails in libomp where the threads are only one.
#include "Plugin.h"

namespace ompspirv {
namespace {

/// Of the runtime's calls that share out a loop.
enum Operand : uint8_t { Schedule = 2, Lower = 4, Upper, TeamsUpper, Increment = 8 };
constexpr auto widths = std::to_array<StringRef>({"4u", "8u"});

SmallVector<CallInst *> callsOf(const Module &module, const Twine &name) {
  Function *function = module.getFunction(name.str());
  return function != nullptr ? to_vector(map_range(function->users(), CastTo<CallInst>))
                             : SmallVector<CallInst *>();
}

/// One thread runs the body of `teams`. It would wait for the threads that have not been started,
/// and leave them their share of a `loop`.
void runAlone(const Module &module, const Value *body) {
  for (CallInst *barrier : callsOf(module, "__kmpc_barrier"))
    if (barrier->getFunction() == body)
      barrier->eraseFromParent();
  constexpr uint64_t staticSchedule = 34;
  for (const StringRef width : widths)
    for (CallInst *share : callsOf(module, "__kmpc_for_static_init_" + width))
      if (share->getFunction() == body &&
          cast<ConstantInt>(share->getArgOperand(Schedule))->equalsInt(staticSchedule))
        share->eraseFromParent();
}

/// Under a false `if`, libomp miscounts the teams. It does not with one thread.
void forkOneThreadIfFalse(CallInst *fork) {
  constexpr unsigned condition = 3;
  IRBuilder<> builder(fork);
  OpenMPIRBuilder openMP(*fork->getModule());
  openMP.initialize();
  Value *location = fork->getArgOperand(0);
  const auto call = [&](omp::RuntimeFunction function, ArrayRef<Value *> arguments) {
    return builder.CreateCall(openMP.getOrCreateRuntimeFunctionPtr(function), arguments);
  };
  // 0 asks for nothing.
  call(omp::OMPRTL___kmpc_push_num_threads,
       {location, call(omp::OMPRTL___kmpc_global_thread_num, location),
        builder.CreateZExt(builder.CreateIsNull(fork->getArgOperand(condition)),
                           builder.getInt32Ty())});
  SmallVector<Value *> arguments(fork->args());
  arguments.erase(arguments.begin() + condition);
  call(omp::OMPRTL___kmpc_fork_call, arguments);
  fork->eraseFromParent();
}

/// Takes the team's block here, and has the runtime share only that among the threads. The range is
/// from 0.
void shareInTwoSteps(CallInst *share, const Twine &amongThreads) {
  IRBuilder<> builder(share);
  Module &module = *share->getModule();
  Type *type = share->getArgOperand(Increment)->getType();
  const auto ask = [&](const char *name) {
    return builder.CreateZExt(
        builder.CreateCall(module.getOrInsertFunction(name, builder.getInt32Ty())), type);
  };
  Value *team = ask("omp_get_team_num");
  Value *teams = ask("omp_get_num_teams");
  Value *one = ConstantInt::get(type, 1);
  Value *trips = builder.CreateAdd(builder.CreateLoad(type, share->getArgOperand(Upper)), one);
  const auto startOf = [&](Value *number) {
    return builder.CreateAdd(
        builder.CreateMul(number, builder.CreateUDiv(trips, teams)),
        builder.CreateBinaryIntrinsic(Intrinsic::umin, number, builder.CreateURem(trips, teams)));
  };
  builder.CreateStore(startOf(team), share->getArgOperand(Lower));
  builder.CreateStore(builder.CreateSub(startOf(builder.CreateAdd(team, one)), one),
                      share->getArgOperand(Upper));

  SmallVector<Value *> arguments(share->args());
  arguments.erase(arguments.begin() + TeamsUpper);
  builder.CreateCall(
      module.getOrInsertFunction(
          amongThreads.str(),
          FunctionType::get(builder.getVoidTy(),
                            map_to_vector(arguments, std::mem_fn(&Value::getType)), false)),
      arguments);
  share->eraseFromParent();
}

} // namespace

void waitIfOnHost(OpenMPIRBuilder &openMP, InsertPoint &after, Value *condition) {
  IRBuilder<> &builder = openMP.Builder;
  builder.restoreIP(after);
  Value *isOnHost = builder.CreateIsNull(builder.CreateCall(
      openMP.M.getOrInsertFunction("omp_get_num_devices", builder.getInt32Ty())));
  if (condition != nullptr)
    isOnHost = builder.CreateOr(isOnHost, builder.CreateNot(condition));
  BasicBlock *end = splitBB(builder, /*CreateBranch=*/false, "target.end");
  BasicBlock *waits = BasicBlock::Create(builder.getContext(), "target.wait", end->getParent());
  builder.CreateCondBr(isOnHost, waits, end);
  builder.SetInsertPoint(BranchInst::Create(end, waits));
  openMP.createTaskwait(builder);
  after = {end, end->begin()};
}

void repairHostTeams(Module &module) {
  for (const CallInst *teams : callsOf(module, "__kmpc_fork_teams")) {
    runAlone(module, teams->getArgOperand(2));
    for (CallInst *fork : callsOf(module, "__kmpc_fork_call_if"))
      if (fork->getFunction() == teams->getArgOperand(2))
        forkOneThreadIfFalse(fork);
  }
  for (const StringRef width : widths)
    for (CallInst *share : callsOf(module, "__kmpc_dist_for_static_init_" + width))
      shareInTwoSteps(share, "__kmpc_for_static_init_" + width);
}

} // namespace ompspirv
