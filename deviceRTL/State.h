// What a thread and a team remember. Zero means "the default" in every field, and what a kernel
// does not read is optimised away.
#pragma once

#include "Runtime.h"

namespace ompspirv {

/// OpenMP's internal control variables of a task.
struct Controls {
  uint64_t allocator;
  uint32_t threads;
  uint32_t scheduleKind;
  int32_t scheduleChunk;
  int32_t defaultDevice;
  bool hasDefaultDevice;
  bool noActiveLevels;
};

struct TaskState {
  Controls controls;
  bool isExplicit;
  bool isFinal;
};

/// A thread's view of the dynamic, guided or ordered loop that it is in. The chunks of all such
/// loops of a region are numbered in one sequence, and so are the ordered iterations, so that a
/// `nowait` loop needs no reset.
struct DispatchState {
  uint64_t lower;
  uint64_t trips;
  uint64_t chunk;
  uint64_t firstTicket;
  uint64_t endTicket;
  uint64_t ticket; ///< Drawn but not yet run; it may belong to a later loop.
  uint64_t staticChunk;
  uint64_t firstTurn;
  uint64_t endTurn;
  uint64_t turn;
  Schedule kind;
  bool hasDrawn;
};

struct DoacrossLoop;

/// Belongs to the innermost region.
struct WorkState {
  DispatchState dispatch;
  DoacrossLoop *doacross;
  uint32_t nestedLevels;
  uint32_t workerLimit; ///< Threads from this number on get no iterations.
  uint32_t barriersPassed;
  uint32_t taskgroupDepth;
  uint32_t cancelledTaskgroup; ///< Its depth.
};

struct ThreadState {
  TaskState task;
  WorkState work;
  uint64_t stackUsed;
  uint32_t stackNumber; ///< 0 in the serial part, whose frames stay live during a region.
  bool taskContinues;   ///< An untied task has asked to be run again.
};

struct RegionState {
  uint64_t orderedTurn;
  void *broadcast;
  uint32_t ticketsDrawn;
  uint32_t reductionLock;
  uint32_t regionCancelled;
  uint32_t worksharingCancelled; ///< One more than `barriersPassed` at the time.
};

INLINE inline ThreadState &thisThread() {
  return *static_cast<ThreadState *>(
      __omp_spirv_thread_local(ThreadLocal::State, sizeof(ThreadState)));
}

INLINE inline RegionState &thisRegion() {
  return *static_cast<RegionState *>(__omp_spirv_team_variable(
      TeamVariable::RegionState, sizeof(RegionState), alignof(RegionState)));
}

/// The size of the team for a region that asks for `request` threads.
inline uint32_t grantedThreads(uint32_t request) {
  return request == 0 ? launchedThreads() : min(request, launchedThreads());
}

inline void barrier() {
  ++thisThread().work.barriersPassed;
  if (inTeam())
    __omp_spirv_barrier();
}

/// Gives all threads of the team the value of the one that `sends`. Pass a barrier before the next.
template <class T>
T *broadcast(T *value, bool sends) {
  if (!inTeam())
    return value;
  if (sends)
    thisRegion().broadcast = value;
  __omp_spirv_barrier();
  return static_cast<T *>(thisRegion().broadcast);
}

} // namespace ompspirv
