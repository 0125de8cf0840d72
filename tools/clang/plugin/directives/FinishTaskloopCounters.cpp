// Clang leaves a `lastprivate` counter of a `simd` loop to that loop's closing code, which it does
// not write for `taskloop simd`. The clause's own closing step copies the last value instead.
#include "directives/Directives.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {
namespace {

struct AnyLastprivate : OMPClauseWithPostUpdate {
  static constexpr auto setClosingStep = &AnyLastprivate::setPostUpdateExpr;
};

} // namespace

void finishTaskloopCounters(const Directive &directive) {
  const OpenMPDirectiveKind kind = directive.node.getDirectiveKind();
  if (!isOpenMPTaskLoopDirective(kind) || !isOpenMPSimdDirective(kind))
    return;
  auto &loop = cast<OMPLoopDirective>(directive.node);
  const mapping::Builder build(directive.sema.Context, loop.getBeginLoc());
  for (const auto *listed : loop.getClausesOfKind<OMPLastprivateClause>()) {
    auto &clause = const_cast<OMPLastprivateClause &>(*listed);
    SmallVector<Stmt *> steps;
    for (const auto [item, original] : llvm::zip(clause.varlist(), clause.destination_exprs()))
      for (const auto [counter, final] : llvm::zip(loop.counters(), loop.finals()))
        if (namedVariable(counter) == namedVariable(item) && item->getType()->isScalarType())
          steps.append({final, build.assign(namedVariable(original), build.value(counter))});
    if (steps.empty())
      continue;
    if (Expr *earlier = clause.getPostUpdateExpr())
      steps.push_back(earlier);
    (clause.*AnyLastprivate::setClosingStep)(build.after(steps, build.null()));
  }
}

} // namespace ompspirv
