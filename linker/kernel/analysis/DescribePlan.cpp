#include "kernel/Unit.h"

namespace ompspirv {
namespace {

template <class Strategy>
std::string describe(const Choice<Strategy> &choice) {
  return concat(choice.strategy->words.str(), choice.reasons.empty() ? "" : ", because ",
                join(choice.reasons, ", and "));
}

} // namespace

std::string describePlan(const Unit &unit) {
  const Plan &plan = unit.plan;
  std::string text =
      concat(unit.source.description.location, ", on a ", unit.isGpu() ? "GPU" : "CPU",
             unit.hasWarps() ? " of NVIDIA's" : "", ":\n  teams: ", describe(plan.teams), '\n');
  for (const auto [index, region] : enumerate(plan.regions))
    text += concat("  parallel region", plan.regions.size() > 1 ? concat(' ', index + 1) : "", ": ",
                   describe(region), '\n');
  if (!unit.variant.iterations.empty())
    text += "  launch: a GPU thread for each iteration\n";
  if (const uint64_t bytes = unit.variant.localBytes + unit.variant.teamAreaBytes; bytes != 0)
    text += concat("  team memory: ", bytes, " bytes\n");
  for (const std::string &outcome : plan.vectors)
    text += concat("  vectors: ", outcome, '\n');
  return text;
}

} // namespace ompspirv
