// A task runs at once, on the thread that creates it. So the block of data that clang allocates for
// it can be a local, and its function can be called directly.
#include "frontend/clang/Clang.h"

#include <llvm/Support/KnownBits.h>

namespace ompspirv {
namespace {

constexpr unsigned tiedBit = 0;
constexpr uint64_t pageBytes = 4096;

bool isUntied(Value *flags, const DataLayout &layout) {
  return !computeKnownBits(flags, layout).One[tiedBit];
}

/// Tasks reduce into the original variable, so the iterations of a `taskloop simd` do depend on
/// each other, whatever clang says.
void unmarkParallelAccesses(Function &entry) {
  for (const CallInst *call : instructionsOf<CallInst>(entry))
    if (Function *body = call->getCalledFunction())
      for (Instruction &access : instructions(*body))
        access.setMetadata(LLVMContext::MD_access_group, nullptr);
}

void lowerTask(CallInst *allocation) {
  Function &function = *allocation->getFunction();
  Value *flags = allocation->getArgOperand(2);
  const uint64_t taskBytes = constantArgument(allocation, 3);
  Value *entry = allocation->getArgOperand(5);
  // The block's type is not known here. A size is a multiple of its type's alignment, so the
  // largest power of two that divides it is enough.
  const Align blockAlignment(MinAlign(taskBytes, pageBytes));
  Value *task = createLocal(function, taskBytes, blockAlignment);
  Value *saved = createLocal(function, savedStateBytes, Align(8));

  IRBuilder<> builder(allocation);
  Value *untied = builder.getInt1(isUntied(flags, function.getDataLayout()));
  emitCall(builder, service::initTask,
           {task, createLocal(function, constantArgument(allocation, 4), Align(8))});
  for (User *user : SetVector<User *>(from_range, allocation->users())) {
    auto *call = dyn_cast<CallInst>(user);
    const StringRef name = calleeName(user);
    if (call != nullptr)
      builder.SetInsertPoint(call);
    if (name == "__kmpc_omp_task" || name == "__kmpc_omp_task_with_deps") {
      emitCall(builder, service::runTask, {flags, task, entry, untied});
    } else if (name == "__kmpc_omp_task_begin_if0") {
      emitCall(builder, service::beginTask, {saved, flags});
    } else if (name == "__kmpc_omp_task_complete_if0") {
      emitCall(builder, service::endTask, {saved, flags, task, entry, untied});
    } else if (name.starts_with("__kmpc_taskloop")) {
      unmarkParallelAccesses(*cast<Function>(entry));
      Value *isStrict = name.ends_with("_5") ? call->getArgOperand(10) : builder.getInt32(0);
      emitCall(builder, service::runTaskloop,
               {flags, task, entry, createLocal(function, taskBytes, blockAlignment),
                builder.getInt64(taskBytes), call->getArgOperand(8), call->getArgOperand(9),
                isStrict, call->getArgOperand(call->arg_size() - 1)});
    } else {
      continue;
    }
    replaceInstruction(call, builder.getInt32(0));
  }
  replaceInstruction(allocation, task);
}

} // namespace

void lowerTasks(Program &program) {
  for (CallInst *allocation : callsTo(*program.module, "__kmpc_omp_task_alloc"))
    lowerTask(allocation);
  // Clang cuts an untied task into parts. The calls that remain are those with which one part
  // queues the next.
  for (CallInst *call : callsTo(*program.module, "__kmpc_omp_task")) {
    IRBuilder<> builder(call);
    emitCall(builder, service::continueTask);
    replaceInstruction(call, builder.getInt32(0));
  }
}

} // namespace ompspirv
