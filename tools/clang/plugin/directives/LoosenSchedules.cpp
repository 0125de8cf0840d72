// The device linker is fastest with a loop whose schedule is left to it, and knows such a loop by
// the code that clang writes for the default. This gives that code to more loops:
//  - `distribute` without a `dist_schedule`, which clang would write as if it said `static`;
//  - a dynamic or guided loop, of which the default is one possible outcome.
#include "Clauses.h"
#include "directives/Directives.h"
#include "directives/LoopBody.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {
namespace {

/// Clang's own default in a combined construct is a chunk of this function's result.
void leaveDistributionOpen(const Directive &directive) {
  ASTContext &context = directive.sema.Context;
  const mapping::Builder build(context, directive.node.getBeginLoc());
  SmallVector<OMPClause *> clauses(directive.node.clauses());
  clauses.push_back(new (context) OMPDistScheduleClause(
      {}, {}, {}, {}, {}, OMPC_DIST_SCHEDULE_static,
      build.call("__kmpc_get_hardware_num_threads_in_block", context.IntTy, {}), nullptr));
  setClauses(context, directive.node, clauses);
}

bool hasChunksOfOne(const OMPScheduleClause &schedule, const ASTContext &context) {
  const Expr *chunk = schedule.getChunkSize();
  return chunk == nullptr || chunk->getIntegerConstantExpr(context) == llvm::APSInt::get(1);
}

bool defaultWouldDo(OMPLoopDirective &loop, const OMPScheduleClause &schedule,
                    const ASTContext &context) {
  const OpenMPScheduleClauseKind kind = schedule.getScheduleKind();
  if (kind == OMPC_SCHEDULE_runtime || loop.hasClausesOfKind<OMPOrderedClause>())
    return false;
  // Nothing says which iterations a team gets, so a schedule within it promises little.
  const bool hasOpenTeams = isOpenMPDistributeDirective(loop.getDirectiveKind()) &&
                            !loop.hasClausesOfKind<OMPDistScheduleClause>() &&
                            !loop.hasClausesOfKind<OMPNumTeamsClause>();
  const LoopBody body(loop);
  if (body.mayWaitOrAsk)
    return false;
  if (kind != OMPC_SCHEDULE_static && hasChunksOfOne(schedule, context))
    return true;
  // The iterations of a chunk run in order, and on one thread's copies. With open teams each chunk
  // may be cut to one iteration, but a loop that plainly counts on whole ones still gets them.
  return hasOpenTeams && body.keepsIterationsApart;
}

} // namespace

void loosenSchedules(const Directive &directive) {
  ASTContext &context = directive.sema.Context;
  auto *loop = dyn_cast<OMPLoopDirective>(&directive.node);
  if (loop == nullptr || !context.getTargetInfo().getTriple().isSPIRV())
    return;
  const OpenMPDirectiveKind kind = loop->getDirectiveKind();
  if (isOpenMPDistributeDirective(kind) && !isOpenMPParallelDirective(kind) &&
      !loop->hasClausesOfKind<OMPDistScheduleClause>())
    leaveDistributionOpen(directive);

  auto *schedule = const_cast<OMPScheduleClause *>(loop->getSingleClause<OMPScheduleClause>());
  if (schedule == nullptr || !isOpenMPParallelDirective(kind) ||
      !defaultWouldDo(*loop, *schedule, context))
    return;
  // The clause stays, since the regions round the loop have captured its chunk.
  *schedule = {
      {},
      {},
      {},
      {},
      {},
      OMPC_SCHEDULE_static,
      IntegerLiteral::Create(context, llvm::APInt(32, 1), context.IntTy, loop->getBeginLoc()),
      schedule->getPreInitStmt(),
      OMPC_SCHEDULE_MODIFIER_unknown,
      {},
      OMPC_SCHEDULE_MODIFIER_unknown,
      {}};
}

} // namespace ompspirv
