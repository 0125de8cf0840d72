// Tells the plugin how many threads the kernel's regions ask for, and how many it may be given.
#include "kernel/Unit.h"

namespace ompspirv {

void chooseTeamSize(Unit &unit) {
  uint32_t largest = 0;
  bool asksForAll = false;
  bool asksAtRunTime = false;
  const SmallVector<CallInst *> forks = unit.forks();
  for (CallInst *fork : forks) {
    if (fork->hasFnAttr(attribute::anonymous) && !unit.isGpu())
      continue;
    const auto *request = dyn_cast<ConstantInt>(ForkSize(fork).wanted);
    asksAtRunTime |= request == nullptr;
    asksForAll |= request != nullptr && request->isZero();
    if (request != nullptr)
      largest = std::max<uint32_t>(largest, request->getLimitedValue(maxTeamThreads));
  }

  Variant &variant = unit.variant;
  if (unit.source.isBoundAssumed)
    variant.maxThreads = asksAtRunTime ? maxTeamThreads : std::max(variant.maxThreads, largest);
  // With no thread to spare, a region that asks for the most is known to fill the group.
  if (!asksForAll && !asksAtRunTime && !unit.reads(LaunchField::Threads))
    variant.maxThreads = std::min(variant.maxThreads, std::max(largest, 1U));

  variant.preferredThreads = largest;
  if (asksAtRunTime || (asksForAll && unit.isGpu() && largest != 0))
    variant.preferredThreads = std::max(largest, usualTeamThreads);
  variant.preferredThreads = std::min(variant.preferredThreads, variant.maxThreads);
}

} // namespace ompspirv
