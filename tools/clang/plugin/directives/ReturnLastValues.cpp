// Since OpenMP 5.0, `lastprivate` and `linear` on a combined target construct imply `map(tofrom:)`.
// Clang still passes such a scalar by value, so its last value never reaches the host.
#include "Clauses.h"
#include "directives/Directives.h"
#include "mapping/ListItems.h"

using namespace clang;

namespace ompspirv {
namespace {

void returnLastValue(const Directive &directive, Expr &item) {
  OMPExecutableDirective &node = directive.node;
  VarDecl &variable = *namedVariable(&item);
  // That is clang's stand-in for a member, which it copies back too early.
  if (isa<OMPCapturedExprDecl>(variable))
    return refuse(directive, "the last value of the member '" + variable.getName() +
                                 "' would be lost; put `target` on a line of its own, and map "
                                 "the member there");
  const auto isMapped = [&](const mapping::ListItem &each) { return each.variable == &variable; };
  if (!node.getCapturedStmt(llvm::omp::OMPD_target)->capturesVariable(&variable) ||
      llvm::any_of(mapping::ListItems(node.clauses()).all, isMapped))
    return;

  for (Stmt *inner = node.getAssociatedStmt(); auto *region = dyn_cast<CapturedStmt>(inner);
       inner = region->getCapturedStmt())
    captureByReference(*region, variable);
  dropImplicitFirstprivate(node, variable);
  mapping::ListItem map{.variable = &variable, .type = OMPC_MAP_tofrom};
  map.components.emplace_back(&item, &variable, /*IsNonContiguous=*/false);
  SmallVector<OMPClause *> clauses(node.clauses());
  clauses.push_back(map.toClause(directive.sema.Context));
  setClauses(directive.sema.Context, node, clauses);
}

} // namespace

void returnLastValues(const Directive &directive) {
  if (!isOpenMPTargetExecutionDirective(directive.node.getDirectiveKind()) ||
      directive.sema.getLangOpts().OpenMP < 50)
    return;
  for (OMPClause *clause : llvm::to_vector(directive.node.clauses()))
    if (isa<OMPLastprivateClause, OMPLinearClause>(clause))
      for (Stmt *item : clause->children())
        returnLastValue(directive, *cast<Expr>(item));
}

} // namespace ompspirv
