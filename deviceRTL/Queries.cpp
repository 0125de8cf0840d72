// The omp_* and ompx_* routines that read or set the execution environment.
#include "State.h"

using namespace ompspirv;

namespace {

constexpr uint32_t staticSchedule = 1;

Controls &controls() { return thisThread().task.controls; }

template <LaunchField Which>
int32_t intField() {
  return static_cast<int32_t>(field(Which));
}

/// The three extents and coordinates of an ompx_bare launch, without a division or a branch.
template <class Kind, LaunchField X, LaunchField Y, LaunchField Z>
struct Axes {
  static uint32_t extent(int32_t dimension) {
    return dimension == 0 ? x().value : dimension == 1 ? y().value : intField<Z>();
  }
  static uint32_t coordinate(int32_t dimension, uint32_t flat) {
    const uint32_t row = x().divide(flat);
    const uint32_t plane = y().divide(row);
    return dimension == 0   ? flat - row * x().value
           : dimension == 1 ? row - plane * y().value
                            : plane;
  }

  static Kind x() { return __builtin_bit_cast(Kind, field(X)); }
  static Kind y() { return __builtin_bit_cast(Kind, field(Y)); }
};
using TeamAxes =
    Axes<TeamsDivisor, LaunchField::TeamsXDivisor, LaunchField::TeamsYDivisor, LaunchField::TeamsZ>;
using ThreadAxes = Axes<ThreadsDivisor, LaunchField::ThreadsXDivisor, LaunchField::ThreadsYDivisor,
                        LaunchField::ThreadsZ>;

} // namespace

extern "C" {

int32_t omp_get_thread_num() { return static_cast<int32_t>(threadNumber()); }
int32_t omp_get_num_threads() { return static_cast<int32_t>(threadCount()); }
int32_t omp_get_team_num() { return static_cast<int32_t>(__omp_spirv_team_number()); }
int32_t omp_get_num_teams() { return static_cast<int32_t>(teamCount()); }
int32_t omp_get_max_teams() { return intField<LaunchField::DefaultTeams>(); }
int32_t omp_get_thread_limit() { return intField<LaunchField::ThreadLimit>(); }
int32_t omp_get_teams_thread_limit() { return intField<LaunchField::DefaultThreads>(); }
int32_t omp_get_num_procs() { return intField<LaunchField::ComputeUnits>(); }

// A teams construct cannot be met on the device, so these have nothing to act on.
void omp_set_num_teams(int32_t) {}
void omp_set_teams_thread_limit(int32_t) {}

int32_t omp_get_max_threads() {
  return static_cast<int32_t>(controls().threads != 0 ? controls().threads : launchedThreads());
}
void omp_set_num_threads(int32_t threads) { controls().threads = max(threads, 1); }

// Team sizes are never adjusted dynamically, and only the outermost region is active.
int32_t omp_get_dynamic() { return 0; }
void omp_set_dynamic(int32_t) {}
int32_t omp_get_nested() { return 0; }
void omp_set_nested(int32_t nested) { controls().noActiveLevels &= nested == 0; }
int32_t omp_get_supported_active_levels() { return 1; }
int32_t omp_get_max_active_levels() { return controls().noActiveLevels ? 0 : 1; }
void omp_set_max_active_levels(int32_t levels) {
  if (levels >= 0)
    controls().noActiveLevels = levels == 0;
}

int32_t omp_get_level() {
  return inSerialPart() ? 0
         : inTeam()     ? 1
                        : 1 + static_cast<int32_t>(thisThread().work.nestedLevels);
}
int32_t omp_get_active_level() { return !inSerialPart() && __omp_spirv_team_size() > 1; }
int32_t omp_in_parallel() { return omp_get_active_level(); }

int32_t omp_get_ancestor_thread_num(int32_t level) {
  if (level < 0 || level > omp_get_level())
    return -1;
  return level == 1 && !inSerialPart() ? static_cast<int32_t>(__omp_spirv_thread_number()) : 0;
}

int32_t omp_get_team_size(int32_t level) {
  if (level < 0 || level > omp_get_level())
    return -1;
  return level == 1 && !inSerialPart() ? static_cast<int32_t>(__omp_spirv_team_size()) : 1;
}

void omp_set_schedule(uint32_t kind, int32_t chunk) {
  controls().scheduleKind = kind;
  controls().scheduleChunk = max(chunk, 0);
}

void omp_get_schedule(uint32_t *kind, int32_t *chunk) {
  *kind = controls().scheduleKind != 0 ? controls().scheduleKind : staticSchedule;
  *chunk = controls().scheduleChunk;
}

int32_t omp_in_final() { return thisThread().task.isFinal; }
int32_t omp_in_explicit_task() { return thisThread().task.isExplicit; }
int32_t omp_get_max_task_priority() { return 0; }
int32_t omp_get_cancellation() { return intField<LaunchField::Cancellation>(); }

int32_t omp_is_initial_device() { return 0; }
int32_t omp_get_device_num() { return intField<LaunchField::DeviceNumber>(); }
int32_t omp_get_num_devices() { return intField<LaunchField::DeviceCount>(); }
int32_t omp_get_initial_device() { return omp_get_num_devices(); }
int32_t omp_get_default_device() {
  return controls().hasDefaultDevice ? controls().defaultDevice : omp_get_device_num();
}
void omp_set_default_device(int32_t device) {
  controls().defaultDevice = device;
  controls().hasDefaultDevice = true;
}

// Threads are not bound, and there are no places.
int32_t omp_get_proc_bind() { return 0; }
int32_t omp_get_num_places() { return 0; }
int32_t omp_get_place_num_procs(int32_t) { return 0; }
void omp_get_place_proc_ids(int32_t, int32_t *) {}
int32_t omp_get_place_num() { return -1; }
int32_t omp_get_partition_num_places() { return 0; }
void omp_get_partition_place_nums(int32_t *) {}

double omp_get_wtime() {
  const auto &clock = *fieldPointer<volatile ClockWords>(LaunchField::Clock);
  // See linker/spirv/ReadClock.cpp.
  const uint64_t counted =
      clock.launched + __builtin_readcyclecounter() * clock.cyclePicoseconds / 1000;
  return static_cast<double>(max<uint64_t>(clock.now, counted)) * 1e-9;
}
double omp_get_wtick() { return 1e-4; }

void *llvm_omp_target_dynamic_shared_alloc() { return __omp_spirv_dynamic_team_memory(); }
void *llvm_omp_get_dynamic_shared() { return __omp_spirv_dynamic_team_memory(); }

uint32_t ompx_thread_id(int32_t dimension) {
  // The mask changes nothing, but tells the optimiser how small the number is.
  return ThreadAxes::coordinate(dimension, threadNumber()) & (maxTeamThreads - 1);
}
uint32_t ompx_block_dim(int32_t dimension) { return ThreadAxes::extent(dimension); }
uint32_t ompx_block_id(int32_t dimension) {
  return TeamAxes::coordinate(dimension, __omp_spirv_team_number());
}
uint32_t ompx_grid_dim(int32_t dimension) { return TeamAxes::extent(dimension); }
void ompx_sync_block(int32_t) { barrier(); }
void ompx_sync_block_acq_rel() { barrier(); }
void ompx_sync_block_divergent(int32_t) {
  __omp_spirv_part_ways();
  barrier();
}
}
