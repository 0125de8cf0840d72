// A kernel learns the time from a word that the host advances. Intel's GPUs keep that word in their
// cache until the kernel ends, so there the runtime adds the cycles since the kernel started. Only
// a variant made for those GPUs can count them; for the others they are 0.
#include "kernel/HiddenParameters.h"
#include "spirv/Legalise.h"

namespace ompspirv {
namespace {

constexpr StringLiteral cycleCounter = "llvm.readcyclecounter";
constexpr StringLiteral firstCycle = "__omp_spirv_first_cycle";

Value *emitReading(IRBuilderBase &builder) {
  return emitCall(builder, intelCycleCounter, builder.getInt64Ty());
}

} // namespace

bool countsCycles(Unit &unit) { return !callsTo(*unit.module, cycleCounter).empty(); }

void readClock(Unit &unit) {
  if (!countsCycles(unit))
    return;
  for (CallInst *call : callsTo(*unit.module, cycleCounter)) {
    IRBuilder<> builder(call);
    Value *cycles = builder.getInt64(0);
    if (unit.hasClock) {
      Value *first = emitCall(builder, firstCycle, builder.getInt64Ty());
      cycles = builder.CreateSub(emitReading(builder), first);
    }
    replaceInstruction(call, cycles);
  }
  unit.module->getFunction(cycleCounter)->eraseFromParent();
  if (!unit.hasClock)
    return;
  passAsParameters(*unit.module, {firstCycle},
                   [&unit](const Function &function) { return &function == unit.entry; });
  for (CallInst *call : callsTo(*unit.module, firstCycle)) {
    IRBuilder<> builder(call);
    replaceInstruction(call, emitReading(builder));
  }
  unit.module->getFunction(firstCycle)->eraseFromParent();
}

} // namespace ompspirv
