// What a profile says of a kernel's plan. --report gives every reason; this keeps only those that
// cost much time and that a change to the source can remove.
#include "kernel/Unit.h"
#include "kernel/optimise/VectorRemarks.h"

namespace ompspirv {
namespace {

/// Its name in the source, as words: `plainLoop` gives "plain loop".
std::string nameOf(const void *strategy) {
#define ROW(name) {&strategy::name, #name},
  static const DenseMap<const void *, StringRef> names{OMP_SPIRV_TEAM_STRATEGIES(ROW)
                                                           OMP_SPIRV_REGION_STRATEGIES(ROW)};
#undef ROW
  std::string words = convertToSnakeFromCamelCase(names.lookup(strategy));
  std::ranges::replace(words, '_', ' ');
  return words;
}

bool isVectorised(const Plan &plan) { return any_of(plan.vectors, tellsOfVectors); }

std::string shortPlan(const Plan &plan) {
  std::vector<std::string> parts;
  const TeamStrategy *teams = plan.teams.strategy;
  if (plan.regions.empty() && teams == &strategy::teamInOneWorkItem)
    parts.emplace_back("no parallel region");
  else if (teams != &strategy::teamInOneWorkItem && teams != &strategy::repeatedSerialPart)
    parts.push_back(nameOf(teams));
  for (const Choice<RegionStrategy> &region : plan.regions)
    if (std::string name = nameOf(region.strategy); !is_contained(parts, name))
      parts.push_back(std::move(name));
  if (isVectorised(plan))
    parts.emplace_back("vectorised");
  return join(parts, ", ");
}

bool isSlow(const Choice<TeamStrategy> &teams) {
  // The leader then only folds the team's result.
  if (teams.strategy == &strategy::firstWorkItemLeads && !teams.reasons.empty() &&
      StringRef(teams.reasons.back()).ends_with("a reduction"))
    return false;
  return is_contained(
      {&strategy::teamInOneWorkItem, &strategy::firstWorkItemAlone, &strategy::firstWorkItemLeads},
      teams.strategy);
}

bool isSlow(const Choice<RegionStrategy> &region) {
  if (region.strategy == &strategy::threadsInTurn || region.strategy == &strategy::resumedInTurn)
    return none_of(region.reasons, [](StringRef reason) { return reason.contains("gain little"); });
  return region.strategy == &strategy::resumedTogether;
}

std::string missedPlan(const Unit &unit) {
  const Plan &plan = unit.plan;
  std::vector<std::string> misses;
  const auto add = [&](const auto &choice) {
    if (!isSlow(choice) || choice.reasons.empty())
      return;
    // Most parallel regions are not, and that is seldom what slows them.
    SmallVector<std::string> reasons = choice.reasons;
    if (reasons.size() > 1)
      erase_if(reasons, [](StringRef reason) { return reason.contains("is not a loop"); });
    if (std::string text =
            concat(choice.strategy->words.str(), ", because ", join(reasons, ", and "));
        !is_contained(misses, text))
      misses.push_back(std::move(text));
  };
  add(plan.teams);
  for_each(plan.regions, add);
  // Most loops that stay scalar cannot be helped, and of several it is not known which matters.
  if (misses.empty() && !plan.hasGangs() && plan.vectors.size() == 1 &&
      StringRef(plan.vectors.front()).contains("`reduction` clause"))
    return plan.vectors.front();
  return join(misses, "; ");
}

} // namespace

void summarisePlan(Unit &unit) {
  unit.variant.plan = shortPlan(unit.plan);
  unit.variant.missedPlan = missedPlan(unit);
}

} // namespace ompspirv
