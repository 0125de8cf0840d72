// Tasks run at once, on the thread that creates them. That satisfies every dependence and leaves
// nothing to wait for. The linker puts a task's block on the stack and passes its entry directly.
#include "State.h"

using namespace ompspirv;

/// Clang's layout. Only a taskloop's block has the fields from `lower` on.
struct ompspirv::Task {
  void *shareds;
  TaskEntry entry;
  int32_t part;
  TaskEntry destructors;
  uint64_t priority;
  uint64_t lower;
  uint64_t upper;
  int64_t step;
  int32_t isLast;
};

namespace {

constexpr int32_t finalFlag = 2;
constexpr int32_t destructorsFlag = 8;

static_assert(sizeof(TaskState) <= savedStateBytes);

INLINE inline void destroyPrivates(Task *task, int32_t flags) {
  if ((flags & destructorsFlag) != 0)
    task->destructors(0, task);
}

INLINE inline void runParts(Task *task, TaskEntry entry, bool hasMore) {
  ThreadState &thread = thisThread();
  while (hasMore) {
    thread.taskContinues = false;
    entry(0, task);
    hasMore = thread.taskContinues;
  }
}

} // namespace

extern "C" {

INLINE void __omp_spirv_init_task(Task *task, void *shareds) {
  task->shareds = shareds;
  task->part = 0;
}

INLINE void __omp_spirv_begin_task(TaskState *saved, int32_t flags) {
  TaskState &task = thisThread().task;
  *saved = task;
  task.isExplicit = true;
  task.isFinal |= (flags & finalFlag) != 0;
}

INLINE void __omp_spirv_continue_task() { thisThread().taskContinues = true; }

/// Ends a task that the caller has started. An untied one may have further parts, which run first.
INLINE void __omp_spirv_end_task(const TaskState *saved, int32_t flags, Task *task, TaskEntry entry,
                                 bool isUntied) {
  runParts(task, entry, isUntied && thisThread().taskContinues);
  destroyPrivates(task, flags);
  thisThread().task = *saved;
}

INLINE void __omp_spirv_run_task(int32_t flags, Task *task, TaskEntry entry, bool isUntied) {
  TaskState saved;
  __omp_spirv_begin_task(&saved, flags);
  if (thisThread().work.cancelledTaskgroup == 0) {
    if (isUntied)
      runParts(task, entry, true);
    else
      entry(0, task);
  }
  __omp_spirv_end_task(&saved, flags, task, entry, false);
}

/// `pattern` is copied to `task` for each piece of the loop.
INLINE void __omp_spirv_run_taskloop(int32_t flags, Task *pattern, TaskEntry entry, Task *task,
                                     uint64_t taskBytes, TaskloopClause clause, uint64_t amount,
                                     int32_t isStrict, void (*duplicate)(Task *, Task *, int32_t)) {
  // An empty loop of int has the bounds 0 and -1.
  const uint64_t trips = pattern->upper - pattern->lower + 1;
  amount = max<uint64_t>(amount, 1);
  uint64_t tasks = min<uint64_t>(trips, 1);
  if (clause == TaskloopClause::NumTasks)
    tasks = min(trips, amount);
  else if (clause == TaskloopClause::Grainsize)
    tasks = max(tasks, trips / amount + (isStrict != 0 && trips % amount != 0 ? 1 : 0));
  for (uint64_t piece = 0, done = 0; piece < tasks; ++piece) {
    const uint64_t size = clause == TaskloopClause::Grainsize && isStrict != 0
                              ? min(amount, trips - done)
                              : trips / tasks + (piece < trips % tasks ? 1 : 0);
    __builtin_memcpy(task, pattern, taskBytes);
    task->lower = pattern->lower + done;
    task->upper = task->lower + size - 1;
    task->isLast = piece + 1 == tasks;
    if (duplicate != nullptr)
      duplicate(task, pattern, task->isLast);
    __omp_spirv_run_task(flags, task, entry, false);
    done += size;
    // An empty loop's upper bound may be far below its lower one, which looks like a huge count.
    // Every piece would do nothing, so one is enough.
    if (static_cast<int64_t>(trips) < 0)
      break;
  }
  destroyPrivates(pattern, flags);
}

void __kmpc_taskgroup(Ident *, int32_t) { ++thisThread().work.taskgroupDepth; }

void __kmpc_end_taskgroup(Ident *, int32_t) {
  WorkState &work = thisThread().work;
  if (work.cancelledTaskgroup == work.taskgroupDepth--)
    work.cancelledTaskgroup = 0;
}

int32_t __kmpc_omp_taskwait(Ident *, int32_t) { return 0; }
int32_t __kmpc_omp_taskyield(Ident *, int32_t, int32_t) { return 0; }
void __kmpc_omp_wait_deps(Ident *, int32_t, int32_t, void *, int32_t, void *) {}
void __kmpc_omp_taskwait_deps_51(Ident *, int32_t, int32_t, void *, int32_t, void *, int32_t) {}
INLINE int32_t __kmpc_omp_reg_task_with_affinity(Ident *, int32_t, void *, int32_t, void *) {
  return 0;
}

// One thread runs all tasks of a reduction, so they can work on the reduction variable itself.
INLINE void *__kmpc_taskred_init(int32_t, int32_t, void *) { return nullptr; }
INLINE void *__kmpc_taskred_modifier_init(Ident *, int32_t, int32_t, int32_t, void *) {
  return nullptr;
}
INLINE void __kmpc_task_reduction_modifier_fini(Ident *, int32_t, int32_t) {}
INLINE void *__kmpc_task_reduction_get_th_data(int32_t, void *, void *item) { return item; }
}
