// A kernel without regions has work for one work-item of a group. It has others only if the
// program asks how many threads it could get.
#include "kernel/Unit.h"

namespace ompspirv {
namespace {

Objection objectToForks(Unit &unit) { return unit.forks().empty() ? Objection() : ""; }

void idleOtherWorkItems(Unit &unit) {
  if (unit.variant.maxThreads == 1)
    return;
  Function &kernel = *unit.entry;
  BasicBlock *body = isolateEntry(kernel);
  BasicBlock *idle = BasicBlock::Create(kernel.getContext(), "idle", &kernel);
  kernel.getEntryBlock().getTerminator()->eraseFromParent();
  IRBuilder<> builder(&kernel.getEntryBlock());
  builder.CreateCondBr(builder.CreateIsNull(emitCall(builder, primitive::workItem)), body, idle);
  builder.SetInsertPoint(idle);
  builder.CreateRetVoid();
}

} // namespace

const TeamStrategy strategy::firstWorkItemAlone{Shape::Gpu, "one thread a team", objectToForks,
                                                nullptr, idleOtherWorkItems};

} // namespace ompspirv
