// What the device runtime and the device linker ask of each other. Nothing here reaches an image,
// so it can change freely. Freestanding: the device runtime includes this file.
//
// Every kernel is a serial program, run once for each team, that forks parallel regions. Only the
// serial part forks: a region inside a region runs on the thread that meets it.
#pragma once

#include "omp-spirv/Launch.h"

#include <stdint.h>

namespace ompspirv {

/// The linker copies a function for each place from which it is reached, so this is a constant.
enum class Place : uint32_t { Serial, Team, Nested };

enum class ThreadLocal : uint32_t { State, Stopped };
enum class TeamVariable : uint32_t { RegionState, Votes };

inline constexpr uint32_t maxTeamThreads = 1024;

/// Room in which the runtime keeps a thread's state during a nested region or an undeferred task.
inline constexpr uint32_t savedStateBytes = 256;

/// Where a thread of a resumable region stands. Odd states wait at a barrier; the other even ones
/// have yielded.
inline constexpr uint32_t threadStarts = 0;
inline constexpr uint32_t threadDone = 2;

} // namespace ompspirv

#define OMP_SPIRV_PURE [[gnu::const, gnu::nothrow]]

// The primitives: the runtime calls them and the linker lowers them. Ids and sizes are constants.
extern "C" {
OMP_SPIRV_PURE bool __omp_spirv_is_cpu_shape();
OMP_SPIRV_PURE ompspirv::Place __omp_spirv_place();
OMP_SPIRV_PURE uint64_t __omp_spirv_launch_field(ompspirv::LaunchField field);

/// Of the region that the serial part forked, also inside a nested one.
OMP_SPIRV_PURE uint32_t __omp_spirv_thread_number();
OMP_SPIRV_PURE uint32_t __omp_spirv_team_size();
OMP_SPIRV_PURE uint32_t __omp_spirv_team_number();

/// The driver's grid. A group runs one team after another.
OMP_SPIRV_PURE uint32_t __omp_spirv_work_item();
OMP_SPIRV_PURE uint32_t __omp_spirv_group_number();
OMP_SPIRV_PURE uint32_t __omp_spirv_group_count();
void __omp_spirv_group_barrier();

/// Starts as zeros in the serial part and in each thread of each region.
OMP_SPIRV_PURE void *__omp_spirv_thread_local(ompspirv::ThreadLocal id, uint64_t bytes);
/// `RegionState` is zeroed before each region that uses it; the others start undefined.
OMP_SPIRV_PURE void *__omp_spirv_team_variable(ompspirv::TeamVariable id, uint64_t bytes,
                                               uint64_t alignment);
/// Memory of one thread that the rest of its team can reach.
OMP_SPIRV_PURE void *__omp_spirv_exchange_slot(uint64_t bytes, uint32_t thread);
OMP_SPIRV_PURE void *__omp_spirv_reduction_record(uint64_t bytes, uint32_t group);
OMP_SPIRV_PURE void *__omp_spirv_dynamic_team_memory();

/// Waits for the region's other threads.
void __omp_spirv_barrier();
/// Lets them run. Every wait for another thread must pass through here.
void __omp_spirv_yield();
/// Ends this thread.
[[noreturn]] void __omp_spirv_stop();
/// In a scheduler: runs a thread up to its next wait and gives its new state.
uint32_t __omp_spirv_step(uint32_t state, uint32_t thread);
}
