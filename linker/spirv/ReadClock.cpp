// A kernel reads the time from a word in memory that the host keeps advancing. Intel's GPUs cache
// that word until the kernel ends, so the runtime adds the cycles that have passed since the kernel
// started. This pass counts them in the variant for those GPUs, and makes them 0 in the others.
#include "kernel/HiddenParameters.h"
#include "spirv/Legalise.h"

namespace ompspirv {
namespace {

constexpr StringLiteral cycleCounter = "llvm.readcyclecounter";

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
    if (unit.features.has(Feature::Clock)) {
      Value *first = emitCall(builder, primitive::firstCycle);
      cycles = builder.CreateSub(emitReading(builder), first);
    }
    replaceInstruction(call, cycles);
  }
  unit.module->getFunction(cycleCounter)->eraseFromParent();
  if (!unit.features.has(Feature::Clock))
    return;
  passAsParameters(*unit.module, {primitive::firstCycle},
                   [&unit](const Function &function) { return &function == unit.entry; });
  for (CallInst *call : callsTo(*unit.module, primitive::firstCycle)) {
    IRBuilder<> builder(call);
    replaceInstruction(call, emitReading(builder));
  }
  unit.module->getFunction(primitive::firstCycle)->eraseFromParent();
}

} // namespace ompspirv
