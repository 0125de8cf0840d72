// A region with as many threads as the group has work-items runs as a CUDA block would.
#include "kernel/regions/Threads.h"

namespace ompspirv {
namespace {

Objection objectUnlessFull(const Unit &unit, CallInst &fork) {
  if (Objection objection = objectToUnevenWaits(unit, fork))
    return objection;
  const auto *request = dyn_cast<ConstantInt>(ForkSize(&fork).request);
  if (request == nullptr)
    return "its number of threads is known only at run time";
  if (!request->isZero() && !request->uge(unit.variant.maxThreads))
    return "it has fewer threads than its team may have";
  return std::nullopt;
}

} // namespace

const RegionStrategy strategy::wholeGroup{Shape::Gpu, "each thread is a GPU thread",
                                          objectUnlessFull, runOnWholeGroup};

} // namespace ompspirv
