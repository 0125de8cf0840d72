// A thread's state is a local of the serial part or of its region, and other functions get its
// address. What is inlined then costs nothing.
#include "kernel/HiddenParameters.h"
#include "kernel/Unit.h"

namespace ompspirv {

void bindThreadLocals(Unit &unit) {
  passAsParameters(*unit.module, {primitive::threadLocal},
                   [&unit](const Function &function) { return unit.isRoot(function); });
  for (CallInst *call : callsTo(*unit.module, primitive::threadLocal)) {
    AllocaInst *local = createLocal(*call->getFunction(), constantArgument(call, 1), Align(8));
    IRBuilder<> builder(call);
    builder.CreateMemSet(local, builder.getInt8(0), sizeOf(*local), local->getAlign());
    replaceInstruction(call, local);
  }
}

} // namespace ompspirv
