// A serial part that writes nothing shared can be repeated by every work-item, so that all of them
// arrive at each fork with its arguments in hand. This is often called SPMD mode.
#include "kernel/analysis/Sharing.h"
#include "kernel/regions/Threads.h"

namespace ompspirv {
namespace {

Objection objectToSharedWrites(Unit &unit) {
  if (unit.forks().empty())
    return "";
  if (!callsIn(*unit.entry, primitive::reductionRecord).empty())
    return "the teams have a reduction";
  if (!forksWithState(unit).empty())
    return "a region has a dynamic schedule, `ordered`, `copyprivate` or the like";
  if (!SerialAccesses(unit, *unit.entry).writes.empty())
    return "that code writes memory that the threads share";
  return std::nullopt;
}

void separateByBarriers(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  const SerialAccesses accesses(unit, *unit.entry);
  if (!accesses.writes.empty())
    throw Error("internal error: the serial part writes shared memory, against its plan");
  for (CallInst *fork : forks) {
    const auto isBefore = [&](const Instruction *other) { return mayFollow(fork, other); };
    const auto isAfter = [&](const Instruction *other) { return mayFollow(other, fork); };
    IRBuilder<> builder(fork);
    // The teams of a combined loop do not wait for each other, so its body cannot change what was
    // read before it.
    if (any_of(accesses.reads, isBefore) && !fork->hasFnAttr(attribute::combined))
      emitGroupBarrier(builder);
    builder.SetInsertPoint(fork->getNextNode());
    if (any_of(accesses.reads, isAfter) || any_of(forks, isAfter))
      emitGroupBarrier(builder);
  }
}

} // namespace

const TeamStrategy strategy::repeatedSerialPart{
    Shape::Gpu, "all threads repeat the code outside parallel regions", objectToSharedWrites,
    nullptr, separateByBarriers};

} // namespace ompspirv
