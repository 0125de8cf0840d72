// Lets idle cores share the loops of a kernel that has one team; see SerialPartWithCrew.cpp in the
// linker. The group that starts first leads: it runs the serial part, and posts each region as a
// job with a share for each member. A driver need not run groups at the same time, so the leader
// waits only for shares that have been claimed, and claims the rest itself.
#include "Atomic.h"

using namespace ompspirv;

namespace {

constexpr uint32_t mostMembers = 256;
/// About a tenth of a second. A member that finds no job for so long gives its core back.
constexpr uint32_t patience = 1 << 28;

struct Board {
  uint32_t arrived;
  uint32_t departed;
  uint32_t isDismissed;
  uint32_t jobsPosted;
  uint32_t region; ///< Of the latest job.
  alignas(64) uint32_t sharesDone;
  /// For each share, the latest job in which it was claimed.
  alignas(64) uint32_t claims[mostMembers];
};

/// In the half of the counters that no reduction reaches. Like them, it starts and ends as zeros.
Board &board() {
  static_assert(sizeof(Board) <= reductionCounterBytes / 2);
  return *reinterpret_cast<Board *>(field(LaunchField::ReductionCounters) +
                                    reductionCounterBytes / 2);
}

uint32_t crewSize() {
  return min(min<uint32_t>(field(LaunchField::ComputeUnits), __omp_spirv_group_count()),
             mostMembers);
}

bool claim(uint32_t share, uint32_t job) {
  uint32_t previous = job - 1;
  return atomic::load(&board().claims[share]) == previous &&
         atomic::replace(&board().claims[share], previous, job);
}

void depart() {
  atomic::fence();
  if (atomic::add(&board().departed, 1) != __omp_spirv_group_count() - 1)
    return;
  atomic::fence();
  board().arrived = board().departed = board().isDismissed = board().jobsPosted = 0;
  board().region = 0;
#pragma clang loop vectorize(disable)
  for (uint32_t share = 1; share < crewSize(); ++share)
    atomic::store(&board().claims[share], 0);
}

} // namespace

extern "C" {

uint32_t __omp_spirv_crew_size() { return crewSize(); }

/// Gives true to the leader at once, and false to the others when they have done their part.
bool __omp_spirv_join_crew() {
  const uint32_t member = atomic::add(&board().arrived, 1);
  if (member == 0)
    return true;
  uint32_t seen = 0;
#pragma clang loop vectorize(disable)
  for (uint32_t idle = member < crewSize() ? 0 : patience;
       idle < patience && atomic::load(&board().isDismissed) == 0; ++idle) {
    const uint32_t job = atomic::load(&board().jobsPosted);
    if (job == seen)
      continue;
    seen = job;
    idle = 0;
    atomic::fence();
    if (claim(member, job)) {
      __omp_spirv_step(atomic::load(&board().region), member);
      atomic::fence();
      atomic::add(&board().sharesDone, 1);
    }
  }
  depart();
  return false;
}

void __omp_spirv_run_with_crew(uint32_t region) {
  const uint32_t job = board().jobsPosted + 1;
  atomic::store(&board().region, region);
  atomic::fence();
  atomic::store(&board().jobsPosted, job);
  uint32_t leftToOthers = 0;
#pragma clang loop vectorize(disable)
  for (uint32_t share = 0; share < crewSize(); ++share)
    if (share == 0 || claim(share, job))
      __omp_spirv_step(region, share);
    else
      ++leftToOthers;
#pragma clang loop vectorize(disable)
  while (atomic::load(&board().sharesDone) != leftToOthers) {
  }
  atomic::fence();
  atomic::store(&board().sharesDone, 0);
}

void __omp_spirv_dismiss_crew() {
  atomic::store(&board().isDismissed, 1);
  depart();
}
}
