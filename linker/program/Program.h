// The passes over the whole program. Pipeline.cpp gives their order, and each file its reason.
#pragma once

#include "omp-spirv/Image.h"
#include "support/Calls.h"

#include <llvm/ADT/StringMap.h>

namespace ompspirv {

struct KernelSource {
  Kernel description; ///< Without variants.
  Function *entry = nullptr;
  /// A constant thread_limit or num_threads clause; 0 if the clause is not constant.
  uint32_t threadBound = 0;

  bool isSpmd = false; ///< Clang found no serial code of the user's.
  bool freeGeometry = false;
};

struct Program {
  std::unique_ptr<Module> module;
  std::string runtimePath;
  std::vector<KernelSource> kernels;
  SetVector<GlobalVariable *> exported;

  Globals globals; ///< Without its `initial` blob.
  std::string initialGlobals;
  StringMap<uint64_t> globalOffsets;
};

/// A variable that the plugin may move has its address in the global with its name and this suffix.
inline constexpr StringLiteral addressCellSuffix = ".address";

/// Stands for a printf whose format the device cannot follow.
inline constexpr StringLiteral unsupportedPrint = "omp-spirv-unsupported-print";

/// What clang writes as a kernel's bound when it has no clause.
inline constexpr uint32_t defaultThreadBound = 256;

std::unique_ptr<Module> readInputs(ArrayRef<std::string> paths, LLVMContext &context);

void recordOrigins(Program &program);
void repairClangOutput(Program &program);
void lowerEmptyAssembly(Program &program);
void describeKernels(Program &program);
void lowerSharedLocals(Program &program);
void lowerConditionalLastprivate(Program &program);
void lowerLoops(Program &program);
void findAnonymousRegions(Program &program);
void findCollapsedLoops(Program &program);
void lowerReductions(Program &program);
void findReductionResults(Program &program);
void lowerTasks(Program &program);
void lowerParallel(Program &program);
void simplifyPrints(Program &program);
void lowerVariadics(Program &program);
void lowerConstructors(Program &program);
void foldLongDouble(Program &program);
void lowerLongDouble(Program &program);
void callRuntimeForIntrinsics(Program &program);
void linkRuntime(Program &program);
void mapMaths(Program &program);
void simplifyProgram(Program &program);
void lowerIndirectCalls(Program &program);
void layOutGlobals(Program &program);

/// What `repairClangOutput` does that the runtime needs too.
void normaliseFunction(Function &function);
/// The call with which `lowerLoops` gets a thread's number of iterations. It takes the addresses of
/// (is last, lower bound, upper bound, stride).
bool isIterationCount(const Value *value);
/// Demangles, and describes what clang outlined by where it came from.
std::string readableName(StringRef symbol);
/// Where an instruction stood in the user's source, if `recordOrigins` thought it worth noting.
StringRef originOf(const Instruction &instruction);
/// Whether it computes with a floating-point type that SPIR-V lacks; names the type if so.
StringRef unsupportedArithmetic(const Instruction &instruction);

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
  CallInst *call;

  [[nodiscard]] Value *condition() const { return call->getArgOperand(2); }
  [[nodiscard]] Value *threads() const { return call->getArgOperand(3); }
  [[nodiscard]] Function *body() const { return cast<Function>(call->getArgOperand(5)); }
  [[nodiscard]] SmallVector<Value *> arguments() const {
    return storedElements(call, call->getArgOperand(7));
  }
  [[nodiscard]] Value *emitRequest(IRBuilderBase &builder) const {
    return emitCall(builder, "__omp_spirv_requested_threads", builder.getInt32Ty(),
                    {condition(), threads(), call->getArgOperand(9)});
  }
};

} // namespace ompspirv
