// Clang takes `nowait(condition)` for `nowait`. Where the condition is false, this waits
// afterwards.
#include "directives/Directives.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {

void honourNowaitConditions(const Directive &directive) {
  const auto *clause = directive.node.getSingleClause<OMPNowaitClause>();
  if (clause == nullptr || clause->getCondition() == nullptr)
    return;
  ASTContext &context = directive.sema.Context;
  const SourceLocation where = directive.node.getBeginLoc();
  const OpenMPDirectiveKind kind = directive.node.getDirectiveKind();
  Stmt *wait = nullptr;
  if (isOpenMPTargetExecutionDirective(kind) || isOpenMPTargetDataManagementDirective(kind))
    wait = OMPTaskwaitDirective::Create(context, where, where, {});
  else if (isOpenMPWorksharingDirective(kind))
    wait = OMPBarrierDirective::Create(context, where, where);
  else
    return;

  // The construct may change what the condition reads.
  const mapping::Builder build(context, where);
  VarDecl *goesOn = build.variable(context.BoolTy);
  const QuietSema quiet(directive.sema);
  Expr *condition = build.value(clause->getCondition());
  goesOn->setInit(directive.sema
                      .ImpCastExprToType(condition, context.BoolTy,
                                         Sema::ScalarTypeToBooleanCastKind(condition->getType()))
                      .get());
  Stmt *choice =
      IfStmt::Create(context, where, IfStatementKind::Ordinary, nullptr, nullptr,
                     build.value(build.use(goesOn)), where, where, build.block({}), where, wait);
  directive.place = build.block({build.declare(goesOn), directive.place, choice});
}

} // namespace ompspirv
