// Decides how the kernel's teams and each of its regions run. It changes no code.
#include "kernel/gangs/Gang.h"

namespace ompspirv {
namespace {

#define ADDRESS(name) &strategy::name,
constexpr std::array teamStrategies{OMP_SPIRV_TEAM_STRATEGIES(ADDRESS)};
constexpr std::array regionStrategies{OMP_SPIRV_REGION_STRATEGIES(ADDRESS)};
#undef ADDRESS

template <class Strategy, size_t Count, class... More>
Choice<Strategy> choose(const std::array<const Strategy *, Count> &strategies, Unit &unit,
                        More &...more) {
  Choice<Strategy> choice;
  for (const Strategy *candidate : strategies) {
    if (candidate->shape != unit.variant.shape)
      continue;
    const Objection objection =
        candidate->object != nullptr ? candidate->object(unit, more...) : std::nullopt;
    if (!objection) {
      choice.strategy = candidate;
      break;
    }
    if (!objection->empty() && !is_contained(choice.reasons, *objection))
      choice.reasons.push_back(*objection);
  }
  return choice;
}

} // namespace

void planRegions(Unit &unit) {
  unit.plan.teams = choose(teamStrategies, unit);
  for (CallInst *fork : unit.forks()) {
    unit.plan.regions.push_back(choose(regionStrategies, unit, *fork));
    if (!unit.isGpu() && unit.plan.regions.back().strategy != &strategy::threadsInGangs &&
        !warpOperationsIn(*fork->getCalledFunction()).empty())
      throw WarpsNeedMemory();
  }
}

} // namespace ompspirv
