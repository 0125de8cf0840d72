// A kernel learns the time from a word that the host advances. Intel's GPUs keep that word in their
// cache until the kernel ends, so there the runtime adds the cycles since the kernel started. Only
// a variant made for those GPUs can count them; for the others they are 0.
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
