// The ways to run the threads of one region. The linker picks one for each fork, inlines it and
// puts the region in place of `__omp_spirv_step`.
#include "Runtime.h"

using namespace ompspirv;

namespace {

bool atBarrier(uint32_t state) { return state % 2 != 0; }

/// The last round in which some thread yielded, and in which one stood at a barrier. Rounds use
/// the two sets in turn, so that a fast thread cannot overwrite what a slow one still reads.
struct Votes {
  uint32_t yielded[2];
  uint32_t waiting[2];
};

} // namespace

extern "C" {

/// CPU shape, for a region that never waits.
void __omp_spirv_run_in_turn(uint32_t threads) {
  uint32_t thread = 0;
  do
    __omp_spirv_step(threadStarts, thread);
  while (++thread < threads);
}

/// CPU shape. A barrier opens after a round in which no thread yielded.
void __omp_spirv_resume_in_turn(uint32_t threads) {
  uint32_t states[maxTeamThreads];
  for (uint32_t thread = 0; thread < threads; ++thread)
    states[thread] = threadStarts;
  for (bool barrierOpen = true, unfinished = true; unfinished;) {
    bool yielded = false;
    unfinished = false;
    for (uint32_t thread = 0; thread < threads; ++thread) {
      uint32_t state = states[thread];
      if (state != threadDone && (barrierOpen || !atBarrier(state)))
        states[thread] = state = __omp_spirv_step(state, thread);
      unfinished |= state != threadDone;
      yielded |= state != threadDone && !atBarrier(state);
    }
    barrierOpen = !yielded;
  }
}

/// GPU shape, for a region that never waits but may have fewer threads than the group.
void __omp_spirv_run_together(uint32_t threads) {
  if (__omp_spirv_work_item() < threads)
    __omp_spirv_step(threadStarts, __omp_spirv_work_item());
}

/// GPU shape. All work-items meet at one barrier, whatever their threads wait for.
void __omp_spirv_resume_together(uint32_t threads) {
  auto &votes = *static_cast<Votes *>(
      __omp_spirv_team_variable(TeamVariable::Votes, sizeof(Votes), alignof(Votes)));
  const uint32_t thread = __omp_spirv_work_item();
  if (thread == 0)
    votes = {};
  __omp_spirv_group_barrier();
  uint32_t state = thread < threads ? threadStarts : threadDone;
  bool barrierOpen = true;
  for (uint32_t round = 1;; ++round) {
    if (state != threadDone && (barrierOpen || !atBarrier(state)))
      state = __omp_spirv_step(state, thread);
    // Never 0, which is what the votes start as, even when the count wraps.
    const uint32_t stamp = round | 0x80000000U;
    if (state != threadDone)
      (atBarrier(state) ? votes.waiting : votes.yielded)[round % 2] = stamp;
    __omp_spirv_group_barrier();
    barrierOpen = votes.yielded[round % 2] != stamp;
    if (barrierOpen && votes.waiting[round % 2] != stamp)
      return;
  }
}
}
