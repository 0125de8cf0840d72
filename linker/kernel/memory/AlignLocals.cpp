// No memory that a kernel is given is aligned to more than `scratchAlignment`, and drivers fail on
// private variables that are. Such a variable gets room to spare, and its address is rounded up.
#include "kernel/memory/Memory.h"

namespace ompspirv {

void alignLocals(Unit &unit) {
  for (AllocaInst *local : instructionsOf<AllocaInst>(*unit.module)) {
    const Align alignment = local->getAlign();
    if (alignment <= scratchAlignment)
      continue;
    Function &function = *local->getFunction();
    Value *room = createLocal(function, sizeOf(*local) + alignment.value(), Align(8));
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    replaceInstruction(local, emitRoundedUp(builder, room, alignment));
  }
}

} // namespace ompspirv
