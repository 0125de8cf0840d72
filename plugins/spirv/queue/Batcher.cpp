#include "queue/Batcher.h"

#include "queue/Clock.h"

#include <utility>

namespace ompspirv {
namespace {

/// A host that takes longer between launches has work of its own, which the kernels should overlap.
constexpr uint64_t longestGapNanoseconds = 20'000;

} // namespace

bool Batcher::expectsFullBatch() const {
  return runLength != 0 &&
         (runLength + batch.size() <= lastRunLength || runLength >= lastRunLength + batch.size());
}

void Batcher::launch(DriverProgram &program, const Grid &grid,
                     std::span<const uint64_t> arguments) {
  if (batch.empty()) {
    stream.launch(program, grid, arguments);
    return;
  }
  if (const uint64_t now = monotonicNanoseconds();
      now - std::exchange(lastLaunchTime, now) > longestGapNanoseconds)
    endRun();

  const bool holds = heldCount != 0 || expectsFullBatch();
  ++runLength;
  Launch &next = batch[heldCount++];
  next.program = &program;
  next.grid = grid;
  next.arguments.assign(arguments.begin(), arguments.end());
  if (holds && heldCount < batch.size())
    return;
  if (holds && stream.launchBatch(batch))
    heldCount = 0;
  launchSingly();
  lastLaunchTime = monotonicNanoseconds();
}

void Batcher::launchSingly() {
  for (const Launch &held : std::span(batch).first(std::exchange(heldCount, 0)))
    stream.launch(*held.program, held.grid, held.arguments);
}

void Batcher::endRun() {
  if (runLength != 0)
    lastRunLength = std::exchange(runLength, 0);
  launchSingly();
}

} // namespace ompspirv
