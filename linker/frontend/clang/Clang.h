// The adapter for clang 22's OpenMP. Nothing outside this folder knows the forms that clang writes.
// Clang.cpp gives the order of the passes, and each file its reason.
#pragma once

#include "program/Program.h"

namespace ompspirv {

llvm::Error readClangBodies(Module &input);

void repairClangOutput(Program &program);
void describeKernels(Program &program);
void lowerSharedLocals(Program &program);
void lowerConditionalLastprivate(Program &program);
void lowerLoops(Program &program);
void findAnonymousRegions(Program &program);
void findAnonymousTeams(Program &program);
void findCollapsedLoops(Program &program);
void translateSchedules(Program &program);
void lowerReductions(Program &program);
void findReductionResults(Program &program);
void lowerTasks(Program &program);
void lowerParallel(Program &program);

/// Marks a function that has a loop with a written `schedule(static, 1)`, not just clang's default.
inline constexpr StringLiteral writtenSchedule = "omp-spirv-written-schedule";

/// Marks an anonymous region whose number of threads the plan may choose, unless the program asks
/// for one. With the value `limited`, a `thread_limit` may ask for that too.
inline constexpr StringLiteral freeThreads = "omp-spirv-free-threads";

/// The bits of a schedule's number that stand for `monotonic` and `nonmonotonic`.
inline constexpr uint64_t scheduleModifiers = 3 << 29;
inline constexpr uint64_t staticChunked = 33;

/// The call with which `lowerLoops` gets a thread's number of iterations. It takes the addresses of
/// (is last, lower bound, upper bound, stride).
bool isIterationCount(const Value *value);

/// The values that clang stored in an array of pointers before passing it to `call`.
SmallVector<Value *> storedElements(CallInst *call, Value *array);

/// The parts of the name of a target region's function.
struct RegionName {
  static std::optional<RegionName> parse(StringRef symbol);
  StringRef function; ///< Mangled.
  StringRef line;
};

/// A call to __kmpc_for_static_init_* or __kmpc_distribute_static_init_*.
struct LoopInit {
  static constexpr StringLiteral amongThreads = "__kmpc_for_static_init_";
  static constexpr StringLiteral amongTeams = "__kmpc_distribute_static_init_";
  CallInst *call;

  [[nodiscard]] uint64_t schedule() const { return constantArgument(call, 2) & ~scheduleModifiers; }
  [[nodiscard]] Value *isLast() const { return call->getArgOperand(3); }
  [[nodiscard]] Value *lower() const { return call->getArgOperand(4); }
  [[nodiscard]] Value *upper() const { return call->getArgOperand(5); }
  [[nodiscard]] Value *stride() const { return call->getArgOperand(6); }
  [[nodiscard]] Value *chunk() const { return call->getArgOperand(8); }
  [[nodiscard]] SmallVector<Value *> share() const {
    return {isLast(), lower(), upper(), stride()};
  }
  /// Of two services, the one for this loop's counter.
  [[nodiscard]] KnownFunction pick(const KnownFunction &narrow, const KnownFunction &wide) const {
    return chunk()->getType()->isIntegerTy(32) ? narrow : wide;
  }
};

/// Which argument of a call that reduces is the array of the variables' addresses.
unsigned reductionListIndex(const CallInst *call);

/// Clang branches on whether a call that reduces gave 1: to the update of the original variables,
/// or past it.
struct ReductionBranch {
  explicit ReductionBranch(CallInst *call);
  BasicBlock *update;
  BasicBlock *end;
};

/// Clang's call that starts a parallel region.
struct ParallelCall {
  static constexpr StringLiteral name = "__kmpc_parallel_60";
  static constexpr unsigned listOperand = 7;
  CallInst *call;

  [[nodiscard]] Value *condition() const { return call->getArgOperand(2); }
  [[nodiscard]] Value *threads() const { return call->getArgOperand(3); }
  [[nodiscard]] Function *body() const { return cast<Function>(call->getArgOperand(5)); }
  [[nodiscard]] SmallVector<Value *> arguments() const {
    return storedElements(call, call->getArgOperand(listOperand));
  }
  [[nodiscard]] Value *emitRequest(IRBuilderBase &builder) const {
    return emitCall(builder, service::requestedThreads,
                    {condition(), threads(), call->getArgOperand(9)});
  }
};

} // namespace ompspirv
