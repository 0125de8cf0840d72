// The runtime marks each place where a thread waits for another, since most devices must then be
// told to run that other one. Warps make progress by themselves, so there the marks go.
#include "kernel/Unit.h"

namespace ompspirv {
namespace {

void dropYields(Function &function) {
  for (CallInst *yield : callsIn(function, primitive::yield))
    yield->eraseFromParent();
}

/// The lanes that stay must not wait for one that has ended.
void announceEnds(Unit &unit, Function &region) {
  Function *leave = unit.extractor.import(service::leaveWarp);
  for (ReturnInst *exit : instructionsOf<ReturnInst>(region)) {
    IRBuilder<> builder(exit);
    inlineCall(emitCall(builder, leave));
  }
}

} // namespace

void settleWaits(Unit &unit) {
  Module &module = *unit.module;
  FunctionSet emulatingWarps;
  for (CallInst *call : callsTo(module, primitive::teamVariable))
    if (constantArgument(call, 0) == static_cast<uint32_t>(TeamVariable::Warps))
      emulatingWarps.insert(call->getFunction());
  for (Function *region : emulatingWarps)
    announceEnds(unit, *region);

  // Threads that part ways meet at different barriers, which only a resumable region allows.
  const FunctionSet parting = directCallers(module, {primitive::partWays});
  for (CallInst *call : callsTo(module, primitive::partWays))
    call->setCalledFunction(declare(module, primitive::yield));
  if (unit.hasWarps())
    for (Function *function : directCallers(module, {primitive::yield}))
      if (!parting.contains(function))
        dropYields(*function);
}

} // namespace ompspirv
