// The names by which passes find each other's work.
#pragma once

#include "omp-spirv/Primitives.h"

#include <llvm/ADT/StringRef.h>

namespace ompspirv {

namespace primitive {

// Naming the declaration makes a misspelling a compile error.
#define OMP_SPIRV_PRIMITIVE(constant, name)                                                        \
  inline constexpr llvm::StringLiteral constant = "__omp_spirv_" #name;                            \
  static_assert(sizeof(&__omp_spirv_##name) != 0)

OMP_SPIRV_PRIMITIVE(isCpuShape, is_cpu_shape);
OMP_SPIRV_PRIMITIVE(place, place);
OMP_SPIRV_PRIMITIVE(launchField, launch_field);
OMP_SPIRV_PRIMITIVE(threadNumber, thread_number);
OMP_SPIRV_PRIMITIVE(teamSize, team_size);
OMP_SPIRV_PRIMITIVE(teamNumber, team_number);
OMP_SPIRV_PRIMITIVE(workItem, work_item);
OMP_SPIRV_PRIMITIVE(groupNumber, group_number);
OMP_SPIRV_PRIMITIVE(groupCount, group_count);
OMP_SPIRV_PRIMITIVE(groupBarrier, group_barrier);
OMP_SPIRV_PRIMITIVE(threadLocal, thread_local);
OMP_SPIRV_PRIMITIVE(teamVariable, team_variable);
OMP_SPIRV_PRIMITIVE(exchangeSlot, exchange_slot);
OMP_SPIRV_PRIMITIVE(reductionRecord, reduction_record);
OMP_SPIRV_PRIMITIVE(dynamicTeamMemory, dynamic_team_memory);
OMP_SPIRV_PRIMITIVE(barrier, barrier);
OMP_SPIRV_PRIMITIVE(yield, yield);
OMP_SPIRV_PRIMITIVE(stop, stop);
OMP_SPIRV_PRIMITIVE(step, step);
#undef OMP_SPIRV_PRIMITIVE

// These only the linker writes.
/// Opens a region: (threads asked for, threads that get iterations), each 0 for all.
inline constexpr llvm::StringLiteral regionSize = "__omp_spirv_region_size";
inline constexpr llvm::StringLiteral localMemory = "__omp_spirv_local_memory";
inline constexpr llvm::StringLiteral teamArea = "__omp_spirv_team_area";
inline constexpr llvm::StringLiteral threadArea = "__omp_spirv_thread_area"; ///< (thread)

/// (iteration, level, the trip counts of `maxCollapse` levels): the counter of one of the collapsed
/// loops, in an order of the iterations that is yet to be chosen.
inline constexpr llvm::StringLiteral loopIndex = "__omp_spirv_loop_index";
inline constexpr unsigned maxCollapse = 5;

/// Whether it is a function of its arguments alone, for as long as one thread runs one region.
bool isPure(llvm::StringRef name);

} // namespace primitive

namespace attribute {

/// A call to such a function is a fork: every thread of the team runs it.
inline constexpr llvm::StringLiteral region = "omp-spirv-region";
/// The same body, for a thread that is in a region already.
inline constexpr llvm::StringLiteral nested = "omp-spirv-nested";
/// The region is one worksharing loop, and cannot tell how many threads run it.
inline constexpr llvm::StringLiteral anonymous = "omp-spirv-anonymous";
/// The region is the inner half of `distribute parallel for`.
inline constexpr llvm::StringLiteral combined = "omp-spirv-combined";
/// The function has a loop with a written `schedule(static, 1)`, not just clang's default.
inline constexpr llvm::StringLiteral writtenSchedule = "omp-spirv-written-schedule";
inline constexpr llvm::StringLiteral mayStop = "omp-spirv-may-stop";
inline constexpr llvm::StringLiteral dependsOnPlace = "omp-spirv-depends-on-place";

// Of loops.
/// LLVM's promise that no iteration depends on another through the accesses that it lists.
inline constexpr const char *parallelAccesses = "llvm.loop.parallel_accesses";
/// The worksharing loop of an anonymous region.
inline constexpr const char *sharedOut = "omp-spirv-shared-out";
/// How many of its iterations a GPU thread should have in flight.
inline constexpr const char *overlapped = "omp-spirv-overlapped";

} // namespace attribute

/// SPIR-V's storage classes, as LLVM numbers them.
enum Space : unsigned { PrivateSpace = 0, GlobalSpace = 1, LocalSpace = 3, GenericSpace = 4 };

} // namespace ompspirv
