// Entering and leaving parallel regions. The linker writes the calls.
#include "State.h"

using namespace ompspirv;

struct ompspirv::SavedState {
  TaskState task;
  WorkState work;
};
static_assert(sizeof(SavedState) <= savedStateBytes);

extern "C" {

/// 0 asks for all the threads that the launch has.
INLINE uint32_t __omp_spirv_requested_threads(int32_t condition, int32_t clause, int32_t strict) {
  const Controls &controls = thisThread().task.controls;
  if (condition == 0 || controls.noActiveLevels)
    return 1;
  if (strict != 0 && clause > static_cast<int32_t>(launchedThreads()))
    fail("num_threads(strict: %d) is more than the %u threads that a team has here", clause,
         launchedThreads());
  return clause > 0 ? clause : controls.threads;
}

uint32_t __omp_spirv_granted_threads(uint32_t request) { return grantedThreads(request); }

INLINE const Controls *__omp_spirv_controls() { return &thisThread().task.controls; }

INLINE void __omp_spirv_begin_region(const Controls *inherited, uint32_t workerLimit) {
  ThreadState &thread = thisThread();
  // Field by field, so that the linker can pass the ones in use by value.
  Controls &controls = thread.task.controls;
  controls.allocator = inherited->allocator;
  controls.threads = inherited->threads;
  controls.scheduleKind = inherited->scheduleKind;
  controls.scheduleChunk = inherited->scheduleChunk;
  controls.defaultDevice = inherited->defaultDevice;
  controls.hasDefaultDevice = inherited->hasDefaultDevice;
  controls.noActiveLevels = inherited->noActiveLevels;
  thread.work.workerLimit = workerLimit;
  thread.stackNumber = 1 + __omp_spirv_thread_number();
}

INLINE void __omp_spirv_enter_nested(SavedState *saved) {
  ThreadState &thread = thisThread();
  saved->task = thread.task;
  saved->work = thread.work;
  thread.task.isExplicit = false;
  thread.task.isFinal = false;
  thread.work = {}; // NOLINT(*-invalid-enum-default-initialization): each loop sets its schedule.
  thread.work.nestedLevels = saved->work.nestedLevels + 1;
}

INLINE void __omp_spirv_leave_nested(const SavedState *saved) {
  thisThread().task = saved->task;
  thisThread().work = saved->work;
}

// Clang only hands this number back to the runtime, which has no use for it.
INLINE int32_t __kmpc_global_thread_num(Ident *) { return 0; }
void __kmpc_push_proc_bind(Ident *, int32_t, int32_t) {}
uint32_t __kmpc_get_hardware_thread_id_in_block() {
  return inSerialPart() ? 0 : __omp_spirv_thread_number();
}
uint32_t __kmpc_get_hardware_num_threads_in_block() { return launchedThreads(); }
uint32_t __kmpc_get_hardware_num_blocks() { return teamCount(); }
}
