// What the device runtime and the device linker ask of each other. Both take the names and types
// from these tables, so they cannot disagree. Nothing here reaches an image, so it can change
// freely. Freestanding: the device runtime includes this file.
//
// Every kernel is a serial program, run once for each team, that forks parallel regions. Only the
// serial part forks: a region inside a region runs on the thread that meets it. docs/linker.md
// describes this fork/join IR.
#pragma once

#include "omp-spirv/Checks.h"
#include "omp-spirv/Launch.h"

#include <stdint.h>

namespace ompspirv {

/// The linker copies a function for each place from which it is reached, so this is a constant.
enum class Place : uint32_t { Serial, Team, Nested };

enum class ThreadLocal : uint32_t { State, Stopped, Iteration, PrivateRange };
enum class TeamVariable : uint32_t { RegionState, Warps, Votes };
/// How a team's inner loops go through memory.
enum class RowUse : uint32_t {
  AcrossTeams, ///< Neighbouring teams are as close as neighbouring iterations, or closer.
  ReadOnce,
  Heavy, ///< The row is written, or read again.
};
/// Of a section that a reduction adds to.
enum class Element : uint32_t { Int32, Int64, Float, Double };

/// The first three are numbered as in omp_sched_t.
enum class Schedule : uint32_t { Static = 1, Dynamic = 2, Guided = 3, FromControls = 4 };
enum class TaskloopClause : int32_t { None, Grainsize, NumTasks };

inline constexpr uint32_t maxTeamThreads = 1024;
/// Of a larger sub-group, this many lanes work together.
inline constexpr uint32_t maxLanes = 32;
/// The number of a team that takes no iterations.
inline constexpr uint32_t noTeam = ~0U;

/// Room in which the runtime keeps a thread's state during a nested region or an undeferred task.
inline constexpr uint32_t savedStateBytes = 256;

/// Where a thread of a resumable region stands. Odd states wait at a barrier; the other even ones
/// have yielded.
inline constexpr uint32_t threadStarts = 0;
inline constexpr uint32_t threadDone = 2;

/// How many collapsed loops `loopIndex` can count.
inline constexpr unsigned maxCollapse = 5;

// The linker only passes these on.
struct Controls;
struct OutputStream;
struct SavedState;
struct Task;
struct TaskState;
/// A pointer to this is in SPIR-V's Workgroup storage class.
struct LocalMemory;

using TaskEntry = int32_t (*)(int32_t, Task *);
/// Moves values between a reduction's variables, given as a list of their addresses, and a record.
using RecordCallback = void (*)(void *list, void *record);

/// Gets the variables of the lane `distance` away in the butterfly, and folds them in if it
/// `takes`.
/// Without one, as for a larger record than this, threads fold through memory alone.
inline constexpr uint64_t mostShuffledBytes = 64;
using LaneCallback = void (*)(void *list, uint32_t mask, uint32_t distance, bool takes);

template <class Type>
using Routine = Type;

} // namespace ompspirv

// clang-format off

/// An access to check, by `Checks.h`'s numbers, and who makes it.
#define OMP_SPIRV_ACCESS \
  uint64_t bytes, uint32_t site, checks::Access, uint32_t team, uint32_t thread, uint64_t loop, \
  int64_t counter0, int64_t counter1, int64_t counter2

/// A primitive has no body: a pass of the linker replaces each call. Ids and sizes are constants.
/// X(name in the linker, symbol after __omp_spirv_, effect, the pass that removes it, type)
#define OMP_SPIRV_PRIMITIVES(X) \
  X(isCpuShape, is_cpu_shape, Pure, "extract-kernel", bool()) \
  X(hasWarps, has_warps, Pure, "extract-kernel", bool()) \
  X(hasWideAtomics, has_wide_atomics, Pure, "choose-atomic-width", bool()) \
  X(place, place, Pure, "extract-kernel", Place()) \
  X(launchField, launch_field, Pure, "resolve-launch", uint64_t(LaunchField)) \
  \
  /* Of the region that the serial part forked, also inside a nested one. */ \
  X(threadNumber, thread_number, Pure, "lower-forks", uint32_t()) \
  X(teamSize, team_size, Pure, "lower-forks", uint32_t()) \
  X(teamNumber, team_number, Pure, "loop-over-teams", uint32_t()) \
  /* Opens a region. Each number is 0 for all the threads of the launch. */ \
  X(regionSize, region_size, Marks, "lower-forks", void(uint32_t threads, uint32_t workers)) \
  /* How many of its threads in a row can shuffle, as a power of two. */ \
  X(lanesInStep, lanes_in_step, Pure, "lower-forks", uint32_t()) \
  /* Tells the linker how many iterations a worksharing loop has. */ \
  X(loopSize, loop_size, Marks, "cover-loop", void(uint64_t)) \
  /* Whether the launches have a thread for each iteration of a combined loop. */ \
  X(coversLoop, covers_loop, Pure, "cover-loop", bool()) \
  /* The counter of one of the collapsed loops, in an order that is yet to be chosen. */ \
  X(loopIndex, loop_index, Pure, "order-collapsed-loops", \
    uint64_t(uint64_t iteration, uint32_t level, uint64_t trips0, uint64_t trips1, \
             uint64_t trips2, uint64_t trips3, uint64_t trips4)) \
  \
  /* Waits for the region's other threads. */ \
  X(barrier, barrier, Meets, "lower-forks", void()) \
  /* Lets them run. Every other wait for a thread must pass through here. */ \
  X(yield, yield, Any, "lower-forks", void()) \
  /* A yield after which the threads may wait at different barriers. */ \
  X(partWays, part_ways, Any, "settle-waits", void()) \
  /* In the CPU shape: no other thread of the team runs between these two. */ \
  X(beginAlone, begin_alone, Meets, "lower-forks", void()) \
  X(endAlone, end_alone, Meets, "lower-forks", void()) \
  /* Ends the work-item, on a device with warps. */ \
  X(leave, leave, Any, "lower-sub-groups", void()) \
  X(stop, stop, Ends, "lower-stops", void()) \
  /* In a scheduler: runs a thread up to its next wait, and gives its new state. */ \
  X(step, step, Any, "lower-forks", uint32_t(uint32_t state, uint32_t thread)) \
  \
  /* Whether a group may hold several teams, and if so their size and number. */ \
  X(packsTeams, packs_teams, Pure, "prepare-teams", bool()) \
  X(teamLanes, team_lanes, Pure, "prepare-teams", uint32_t()) \
  X(teamsInGroup, teams_in_group, Pure, "prepare-teams", uint32_t()) \
  /* Ends such teams' serial parts. What follows is written for single work-items. */ \
  X(teamsMeet, teams_meet, Meets, "lower-forks", void()) \
  \
  /* 1 on a device without sub-groups. A mask has a bit for each lane that takes part. */ \
  X(subGroupSize, sub_group_size, Pure, "lower-sub-groups", uint32_t()) \
  X(shuffleXor, shuffle_xor, Meets, "lower-sub-groups", \
    uint32_t(uint32_t mask, uint32_t value, uint32_t distance)) \
  X(shuffle, shuffle, Meets, "lower-sub-groups", \
    uint32_t(uint32_t mask, uint32_t value, uint32_t lane)) \
  X(ballot, ballot, Meets, "lower-sub-groups", uint32_t(uint32_t mask, bool holds)) \
  /* The mask of the lanes that would make this call together in lock step, and any that have left. */ \
  X(activeLanes, active_lanes, Meets, "find-active-lanes", uint32_t()) \
  X(laneBarrier, lane_barrier, Meets, "lower-sub-groups", void(uint32_t mask)) \
  \
  /* For -fsanitize=address. */ \
  X(check, check, Checks, "finish-checks", void(void *pointer, OMP_SPIRV_ACCESS)) \
  /* The check of an access to a known object has failed. */ \
  X(outside, outside, Checks, "finish-checks", \
    void(uint64_t offset, OMP_SPIRV_ACCESS, uint32_t object, uint64_t objectBytes)) \
  /* Gives its pointer back. */ \
  X(sizedLocal, sized_local, Pure, "trace-checks", void *(void *, uint64_t bytes, uint32_t object)) \
  /* Where the last check with that cache found that accesses may start: the first, or how many. */ \
  X(checkedRange, checked_range, Marks, "finish-checks", \
    uint64_t(uint32_t cache, uint64_t bytes, checks::Access, bool wantsCount)) \
  /* Whether the linker has placed a variable of the kernel's there. */ \
  X(isOwnMemory, is_own_memory, Pure, "finish-checks", bool(uint64_t address)) \
  \
  /* The driver's grid. A group runs one team after another. */ \
  X(workItem, work_item, Pure, "resolve-launch", uint32_t()) \
  X(groupNumber, group_number, Pure, "resolve-launch", uint32_t()) \
  X(groupCount, group_count, Pure, "resolve-launch", uint32_t()) \
  X(groupBarrier, group_barrier, Meets, "call-atomic-builtins", void()) \
  X(firstCycle, first_cycle, Any, "read-clock", uint64_t()) \
  \
  /* Only in the image for debuggers. Each names an entry of linker/debug/SourceMarks.h. */ \
  X(sourceLine, source_line, Shows, "describe-source", void(uint32_t)) \
  X(sourceVariable, source_variable, Shows, "describe-source", void(uint32_t, void *)) \
  \
  /* Starts as zeros in the serial part and in each thread of each region. */ \
  X(threadLocal, thread_local, Pure, "bind-thread-locals", void *(ThreadLocal, uint64_t bytes)) \
  /* `Votes` starts undefined. The others are zeroed before each region that uses them. */ \
  X(teamVariable, team_variable, Pure, "lower-forks", \
    void *(TeamVariable, uint64_t bytes, uint64_t alignment)) \
  /* Memory of one thread that the rest of its team can reach. */ \
  X(exchangeSlot, exchange_slot, Pure, "place-memory", void *(uint64_t bytes, uint32_t thread)) \
  X(reductionRecord, reduction_record, Pure, "place-memory", \
    void *(uint64_t bytes, uint32_t group)) \
  /* Adds to `array[index]`, at the latest when the region ends. The amount is an `Element`'s bits. */ \
  X(addToSection, add_to_section, Any, "cache-sections", \
    void(Element, void *array, int64_t first, int64_t count, int64_t index, uint64_t amount)) \
  X(dynamicTeamMemory, dynamic_team_memory, Pure, "lower-forks", void *()) \
  X(localMemory, local_memory, Pure, "resolve-launch", LocalMemory *()) \
  X(teamArea, team_area, Pure, "lower-forks", void *()) \
  X(threadArea, thread_area, Pure, "lower-forks", void *(uint32_t thread))

// NOLINTBEGIN(bugprone-macro-parentheses): U is a type.
/// The services for loops whose counter has that many bits. A loop's caller has four variables:
/// whether it runs the last iteration, an inclusive range, and the step to its next chunk. They hold
/// the whole range on entry, and the caller's share on return.
#define OMP_SPIRV_LOOP_SERVICES(X, BITS, U) \
  /* A chunk of 0 asks for one block each. */ \
  X(shareAmongThreads##BITS, share_among_threads_##BITS, Early, \
    void(int32_t *last, U *lower, U *upper, U *stride, U chunk)) \
  X(shareAmongTeams##BITS, share_among_teams_##BITS, Early, \
    void(int32_t *last, U *lower, U *upper, U *stride, U chunk)) \
  /* Chunks of one iteration. Gives the caller's number of them. */ \
  X(cyclic##BITS, cyclic_##BITS, Early, U(int32_t *last, U *lower, U *upper, U *stride)) \
  /* The same among teams, and among the threads of all teams, in whatever way suits the shape. */ \
  X(distribute##BITS, distribute_##BITS, Early, U(int32_t *last, U *lower, U *upper, U *stride)) \
  X(spread##BITS, spread_##BITS, Early, U(int32_t *last, U *lower, U *upper, U *stride)) \
  /* `distribute parallel for` with one fork: before it, inside it, and for `lastprivate`. */ \
  X(combinedTeam##BITS, combined_team_##BITS, Early, \
    void(int32_t *last, U *lower, U *upper, U *stride)) \
  X(combinedThread##BITS, combined_thread_##BITS, Early, \
    U(int32_t *last, U *lower, U *upper, U *stride)) \
  X(combinedLast##BITS, combined_last_##BITS, Early, \
    void(int32_t *last, const U *lower, const U *upper, uint32_t request)) \
  /* After `beginChunks`. Gives 0 when none is left. */ \
  X(nextChunk##BITS, next_chunk_##BITS, Early, \
    int32_t(int32_t *last, U *lower, U *upper, U *stride))
// NOLINTEND(bugprone-macro-parentheses)

#define OMP_SPIRV_WIDE_SERVICES(X, T) \
  X(T##FromWords, T##_from_words, Late, T(uint64_t high, uint64_t low)) \
  X(T##HighWord, T##_high_word, Late, uint64_t(T)) \
  X(T##LowWord, T##_low_word, Late, uint64_t(T))

/// A service is a function of the runtime whose calls the linker writes: `Early` ones before it
/// links the runtime, and `Late` ones afterwards, so that they are kept even if nothing calls them.
/// X(name in the linker, symbol after __omp_spirv_, when, type)
#define OMP_SPIRV_SERVICES(X) \
  /* Parallel.cpp */ \
  X(requestedThreads, requested_threads, Early, \
    uint32_t(int32_t condition, int32_t clause, int32_t isStrict)) \
  X(grantedThreads, granted_threads, Late, uint32_t(uint32_t request)) \
  X(controls, controls, Early, const Controls *()) \
  X(beginRegion, begin_region, Early, void(const Controls *inherited, uint32_t workerLimit)) \
  X(enterNested, enter_nested, Early, void(SavedState *)) \
  X(leaveNested, leave_nested, Early, void(const SavedState *)) \
  /* Schedulers.cpp */ \
  X(runInTurn, run_in_turn, Late, void(uint32_t threads)) \
  X(resumeInTurn, resume_in_turn, Late, void(uint32_t threads)) \
  X(runTogether, run_together, Late, void(uint32_t threads)) \
  X(resumeTogether, resume_together, Late, void(uint32_t threads)) \
  /* Crew.cpp. Its steps take the number of a region, and of a share. */ \
  X(crewSize, crew_size, Late, uint32_t()) \
  X(joinCrew, join_crew, Late, bool()) \
  X(runWithCrew, run_with_crew, Late, void(uint32_t region)) \
  X(dismissCrew, dismiss_crew, Late, void()) \
  /* Lanes.cpp. A row's length is 0 if it is not known. */ \
  X(chooseLanes, choose_lanes, Late, \
    uint32_t(uint64_t rowLength, RowUse, uint32_t mostTeamsInGroup, \
             bool mayTakeGroup)) \
  X(packedTeamNumber, packed_team_number, Late, uint32_t(uint32_t lanes, bool obeysOneTeam)) \
  X(packedTeamCount, packed_team_count, Late, uint64_t(uint32_t lanes, bool obeysOneTeam)) \
  X(laneMask, lane_mask, Late, uint32_t(uint32_t lanes)) \
  X(waitForLanes, wait_for_lanes, Late, void(uint32_t lanes)) \
  X(waitForTeam, wait_for_team, Late, void(uint32_t lanes)) \
  X(usefulTeams, useful_teams, Late, uint32_t(uint64_t iterations, uint32_t workerLimit)) \
  /* StaticLoops.cpp and DynamicLoops.cpp */ \
  OMP_SPIRV_LOOP_SERVICES(X, 32, uint32_t) \
  OMP_SPIRV_LOOP_SERVICES(X, 64, uint64_t) \
  X(beginChunks, begin_chunks, Early, \
    void(Schedule, bool isOrdered, uint64_t lower, uint64_t trips, int64_t chunk)) \
  X(endOrderedIteration, end_ordered_iteration, Early, void()) \
  /* Reductions.cpp */ \
  X(reduceTeam, reduce_team, Early, \
    int32_t(void *list, uint64_t bytes, RecordCallback save, RecordCallback fold, LaneCallback)) \
  /* Every thread calls it, after any update of the originals that `reduceTeam` asked for. */ \
  X(endReduceTeam, end_reduce_team, Early, void()) \
  X(reduceSpread, reduce_spread, Early, \
    int32_t(void *list, uint64_t bytes, RecordCallback save, RecordCallback load, \
            RecordCallback fold)) \
  X(reduceTeams, reduce_teams, Early, \
    int32_t(void *list, uint64_t bytes, RecordCallback save, RecordCallback load, \
            RecordCallback fold)) \
  X(lockTeam, reduce_team_lock, Early, void()) \
  X(unlockTeam, reduce_team_unlock, Early, void()) \
  X(lockTeams, reduce_teams_lock, Early, void()) \
  X(unlockTeams, reduce_teams_unlock, Early, void()) \
  X(latestAssignment, latest_assignment, Early, \
    uint64_t(uint64_t turn, void *value, uint64_t bytes, bool needsResult)) \
  /* Sections.cpp and Warps.cpp */ \
  X(clearCache, clear_cache, Late, \
    void(void *cache, uint64_t bytes, Element, void *array, int64_t first, int64_t count)) \
  X(addThroughCache, add_through_cache, Late, \
    void(void *cache, uint64_t bytes, Element, void *array, int64_t first, int64_t count, \
         int64_t index, uint64_t amount)) \
  X(flushCache, flush_cache, Late, \
    void(void *cache, uint64_t bytes, Element, void *array, int64_t first, int64_t count)) \
  X(splitLanes, split_lanes, Late, uint32_t(uint32_t mask, bool holds)) \
  X(leaveWarp, leave_warp, Late, void()) \
  /* Tasks.cpp */ \
  X(initTask, init_task, Early, void(Task *, void *shareds)) \
  X(beginTask, begin_task, Early, void(TaskState *saved, int32_t flags)) \
  X(continueTask, continue_task, Early, void()) \
  X(endTask, end_task, Early, \
    void(const TaskState *saved, int32_t flags, Task *, TaskEntry, bool isUntied)) \
  X(runTask, run_task, Early, void(int32_t flags, Task *, TaskEntry, bool isUntied)) \
  X(runTaskloop, run_taskloop, Early, \
    void(int32_t flags, Task *pattern, TaskEntry, Task *room, uint64_t taskBytes, TaskloopClause, \
         uint64_t amount, int32_t isStrict, void (*duplicate)(Task *, Task *, int32_t))) \
  /* Stack.cpp */ \
  X(stackSave, stack_save, Late, uint64_t()) \
  X(stackRestore, stack_restore, Late, void(uint64_t mark)) \
  X(stackPush, stack_push, Late, void *(uint64_t bytes, uint64_t alignment)) \
  /* Stdlib.cpp */ \
  X(deallocate, deallocate, Early, void(void *memory)) \
  /* Messages.cpp and CxxSupport.cpp */ \
  X(uncountedPrintf, uncounted_printf, Early, int32_t(const char *, const uint64_t *arguments)) \
  X(uncountedFprintf, uncounted_fprintf, Early, \
    int32_t(const OutputStream *, const char *, const uint64_t *arguments)) \
  X(widenBits, widen_bits, Early, uint64_t(uint32_t)) \
  X(trap, trap, Early, void()) \
  X(unknownFunction, unknown_function, Late, void(uint64_t pointer)) \
  X(hasFailed, has_failed, Late, bool()) \
  X(runExitHandlers, run_exit_handlers, Early, void()) \
  /* checks/Checks.cpp. The first two may give `refused`, which only the first has recorded. */ \
  X(checkAddress, check_address, Late, uint64_t(uint64_t address, OMP_SPIRV_ACCESS)) \
  X(tryRange, try_range, Late, \
    uint64_t(uint64_t address, uint64_t bytes, uint32_t site, checks::Access)) \
  X(reportOutside, report_outside, Late, \
    void(uint64_t offset, OMP_SPIRV_ACCESS, uint32_t object, uint64_t objectBytes)) \
  /* LongDouble.cpp. A number is its significand, and a `top` of sign and exponent. */ \
  X(x87Add, x87_add, Early, uint64_t(uint64_t, uint32_t, uint64_t, uint32_t, uint32_t *top)) \
  X(x87Multiply, x87_multiply, Early, \
    uint64_t(uint64_t, uint32_t, uint64_t, uint32_t, uint32_t *top)) \
  X(x87Divide, x87_divide, Early, uint64_t(uint64_t, uint32_t, uint64_t, uint32_t, uint32_t *top)) \
  X(x87Compare, x87_compare, Early, uint32_t(uint64_t, uint32_t, uint64_t, uint32_t)) \
  X(x87FromInteger, x87_from_integer, Early, uint64_t(uint64_t, uint32_t isSigned, uint32_t *top)) \
  X(x87ToInteger, x87_to_integer, Early, uint64_t(uint64_t, uint32_t)) \
  X(x87FromReal, x87_from_real, Early, uint64_t(uint64_t bits, int32_t precision, uint32_t *top)) \
  X(x87ToReal, x87_to_real, Early, uint64_t(uint64_t, uint32_t, int32_t precision)) \
  /* WideIntegers.cpp */ \
  OMP_SPIRV_WIDE_SERVICES(X, float) \
  OMP_SPIRV_WIDE_SERVICES(X, double)

// clang-format on
