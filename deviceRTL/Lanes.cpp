// For kernels that choose for themselves how many work-items make a team, and how many teams there
// are. The linker inlines these. A group's size is a power of two, and so is a team's.
#include "Lanes.h"

using namespace ompspirv;

namespace {

uint32_t log2Of(uint64_t number) { return 63 - __builtin_clzll(number | 1); }
uint32_t log2RoundedUp(uint64_t number) { return number <= 1 ? 0 : log2Of(number - 1) + 1; }

uint64_t launchedWorkItems() { return uint64_t{__omp_spirv_group_count()} * launchedThreads(); }

/// Neighbouring teams share a group, and so a cache. But a few rows would then leave most groups
/// idle, so they are dealt out among the groups, a sub-group's worth at a time.
uint32_t placeInLaunch(uint32_t lanes) {
  const uint32_t item = __omp_spirv_work_item();
  const uint64_t busy = field(LaunchField::TripCount) * lanes;
  if (lanes == 1 || busy == 0 || busy > launchedWorkItems() / 2)
    return (__omp_spirv_group_number() * launchedThreads()) + item;
  const uint32_t inHand = item & (maxLanes - 1);
  return ((item - inHand) * __omp_spirv_group_count()) +
         (__omp_spirv_group_number() * min(maxLanes, launchedThreads())) + inHand;
}

/// The program has been promised that one team runs the iterations in order.
bool hasOneTeam(bool obeys) { return obeys && field(LaunchField::TeamsAsked) == 1; }

/// All in powers of two. A lane should have a few iterations. If it only reads, it should have a
/// few dozen, to repay the shuffles, but eight lanes are needed to fill a memory transaction.
uint32_t lanesForRow(uint32_t row, RowUse use) {
  constexpr uint32_t transaction = 3;
  constexpr uint32_t longShare = 5;
  constexpr uint32_t shortShare = 2;
  if (use == RowUse::AcrossTeams)
    return 0;
  const uint32_t most = use == RowUse::Heavy ? log2Of(maxLanes) : transaction;
  return row > most + longShare ? row - longShare : min(max(row, shortShare) - shortShare, most);
}

} // namespace

extern "C" {

uint32_t __omp_spirv_choose_lanes(uint64_t rowLength, RowUse use, uint32_t mostTeamsInGroup,
                                  bool mayTakeGroup) {
  const uint32_t subGroup = log2Of(__omp_spirv_sub_group_size());
  const uint32_t group = log2Of(launchedThreads());
  if (subGroup == 0)
    return mayTakeGroup ? launchedThreads() : 1;

  constexpr uint32_t guessedRow = 9;
  const uint32_t row = rowLength == 0 ? guessedRow : log2RoundedUp(rowLength);
  const uint64_t rows = field(LaunchField::TripCount);
  // With few rows, teams grow until the device is full or each lane has one iteration.
  const uint32_t toFill =
      rows == 0 ? 0 : max(log2Of(launchedWorkItems()), log2Of(rows)) - log2Of(rows);
  const uint32_t toFit = max(group, log2Of(mostTeamsInGroup)) - log2Of(mostTeamsInGroup);
  const uint32_t wanted = max(lanesForRow(row, use), min(toFill, row));
  // A row that is shorter than the group leaves lanes idle, which matters only if rows wait.
  const bool isWorthGroup = row >= group || rows <= __omp_spirv_group_count();
  const bool takesGroup = mayTakeGroup && (toFit > subGroup || (wanted > subGroup && isWorthGroup));
  return 1U << (takesGroup ? group : min(max(wanted, toFit), min(subGroup, group)));
}

uint32_t __omp_spirv_packed_team_number(uint32_t lanes, bool obeysOneTeam) {
  // Where every team is a group, drivers can then see that its barriers are uniform.
  const uint32_t number = lanes == launchedThreads() ? __omp_spirv_group_number()
                                                     : placeInLaunch(lanes) >> __builtin_ctz(lanes);
  // No loop has an iteration for that team.
  return hasOneTeam(obeysOneTeam) && number != 0 ? noTeam : number;
}

uint64_t __omp_spirv_packed_team_count(uint32_t lanes, bool obeysOneTeam) {
  return hasOneTeam(obeysOneTeam)
             ? 1
             : __omp_spirv_group_count() * (launchedThreads() >> __builtin_ctz(lanes));
}

uint32_t __omp_spirv_lane_mask(uint32_t lanes) {
  return maskOfLanes(__omp_spirv_work_item() & (lanes - 1), lanes);
}

void __omp_spirv_wait_for_lanes(uint32_t lanes) {
  __omp_spirv_lane_barrier(__omp_spirv_lane_mask(lanes));
}

void __omp_spirv_wait_for_team(uint32_t lanes) {
  // The first test folds, and leaves drivers without sub-groups a barrier that is not in a branch.
  if (__omp_spirv_sub_group_size() > 1 && lanes <= __omp_spirv_sub_group_size())
    __omp_spirv_wait_for_lanes(lanes);
  else
    __omp_spirv_group_barrier();
}

uint32_t __omp_spirv_useful_teams(uint64_t iterations, uint32_t workerLimit) {
  if (workerLimit == 1)
    return 1;
  return static_cast<uint32_t>(
      min<uint64_t>((iterations >> log2Of(launchedThreads())) + 1, teamCount()));
}
}
