// Barriers, single, masked, critical, flush and cancellation.
#include "Atomic.h"
#include "State.h"

using namespace ompspirv;

namespace {

enum class Cancelled : int32_t { Parallel = 1, Loop = 2, Sections = 3, Taskgroup = 4 };

bool cancellationIsOn() { return field(LaunchField::Cancellation) != 0; }

} // namespace

extern "C" {

void __kmpc_barrier(Ident *, int32_t) { barrier(); }

int32_t __kmpc_single(Ident *, int32_t) { return threadNumber() == 0; }
void __kmpc_end_single(Ident *, int32_t) {}
int32_t __kmpc_master(Ident *, int32_t) { return threadNumber() == 0; }
void __kmpc_end_master(Ident *, int32_t) {}
int32_t __kmpc_masked(Ident *, int32_t, uint32_t filter) { return threadNumber() == filter; }
void __kmpc_end_masked(Ident *, int32_t) {}

// Publishing `list` makes the linker move it, and what it points to, out of private memory.
INLINE void __kmpc_copyprivate(Ident *, int32_t, uint64_t, void *list,
                               void (*copy)(void *to, void *from), int32_t isSource) {
  void *source = broadcast(list, isSource != 0);
  if (isSource == 0)
    copy(list, source);
  barrier();
}

void __kmpc_critical(Ident *, int32_t, uint32_t *lock) { acquire(lock); }
void __kmpc_critical_with_hint(Ident *, int32_t, uint32_t *lock, uint32_t) { acquire(lock); }
void __kmpc_end_critical(Ident *, int32_t, uint32_t *lock) { release(lock); }

// Without a scope, so that a loop round it counts as waiting.
INLINE void __kmpc_flush(Ident *) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

int32_t __kmpc_cancel(Ident *, int32_t, Cancelled construct) {
  if (!cancellationIsOn())
    return 0;
  WorkState &work = thisThread().work;
  if (construct == Cancelled::Taskgroup) {
    if (work.cancelledTaskgroup == 0)
      work.cancelledTaskgroup = work.taskgroupDepth;
  } else if (inTeam() && construct == Cancelled::Parallel) {
    atomic::store(&thisRegion().regionCancelled, 1);
    // Threads now leave at different barriers.
    __omp_spirv_part_ways();
  } else if (inTeam()) {
    atomic::store(&thisRegion().worksharingCancelled, work.barriersPassed + 1);
  }
  return 1;
}

int32_t __kmpc_cancellationpoint(Ident *, int32_t, Cancelled construct) {
  const WorkState &work = thisThread().work;
  if (construct == Cancelled::Taskgroup)
    return work.cancelledTaskgroup != 0;
  if (!inTeam() || !cancellationIsOn())
    return 0;
  // A loop may spin here until another thread cancels.
  __omp_spirv_yield();
  if (construct == Cancelled::Parallel)
    return atomic::load(&thisRegion().regionCancelled) != 0;
  return atomic::load(&thisRegion().worksharingCancelled) == work.barriersPassed + 1;
}

int32_t __kmpc_cancel_barrier(Ident *, int32_t) {
  barrier();
  return inTeam() && atomic::load(&thisRegion().regionCancelled) != 0;
}
}
