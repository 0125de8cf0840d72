// `teams distribute` without a parallel region has one thread a team. If the program cannot tell
// how many teams it has, each becomes a work-item, and the loop runs as a combined one would.
#include "kernel/regions/Lanes.h"

namespace ompspirv {
namespace {

Objection object(Unit &unit) {
  if (!unit.forks().empty())
    return "";
  return unit.source.teamsAreAnonymous ? objectToPacking(unit) : unit.source.whyTeamsMatter;
}

void prepare(Unit &unit) {
  IRBuilder<> builder(&isolateEntry(*unit.entry)->front());
  packTeams(unit, builder, builder.getInt32(1), TeamLayout::WorkItem, /*obeysOneTeam=*/true);
}

} // namespace

const TeamStrategy strategy::teamPerWorkItem{
    .shape = Shape::Gpu,
    .words = "each team is one GPU thread, beside its neighbours",
    .object = object,
    .prepare = prepare};

} // namespace ompspirv
