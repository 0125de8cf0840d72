// Neighbouring GPU threads, and the lanes of a vector, should touch neighbouring memory. This
// estimates how far apart they are. It is only a matter of speed, so a guess will do.
#pragma once

#include "support/Calls.h"

#include <llvm/Analysis/LoopInfo.h>

namespace ompspirv {

/// By how much a value changes from one neighbour to the next, if it is a counter; else nothing.
using CounterStep = function_ref<std::optional<uint64_t>(const Instruction &)>;

/// A loop's loads and stores, by how they move. Those of inner loops count more.
struct AccessPattern {
  /// With a fork, the loop is in its region, and parameters are followed into the serial part.
  AccessPattern(const Loop &loop, const LoopInfo &loops, CounterStep counterStep,
                const CallInst *fork = nullptr);

  /// Each neighbour needs a cache line of its own.
  uint64_t scattered = 0;
};

/// For neighbours that are consecutive threads, consecutive teams, or either.
std::optional<uint64_t> stepOfThreads(const Instruction &value);
std::optional<uint64_t> stepOfTeams(const Instruction &value);
std::optional<uint64_t> stepOfWorkers(const Instruction &value);
/// For neighbours that differ in one of the collapsed loops.
std::optional<uint64_t> stepOfLevel(const Instruction &value, unsigned level);

} // namespace ompspirv
