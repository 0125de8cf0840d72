// Clang evaluates the step of `parallel for linear(k : step)` inside the parallel region, but gives
// the region only the variables that its body names. So the step is evaluated before the construct,
// and each of its regions gets the value.
#include "directives/Directives.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {
namespace {

void captureIn(Stmt *&place, unsigned regions, VarDecl &step, bool isInsideAnother) {
  auto &region = *cast<CapturedStmt>(place);
  if (regions > 1)
    forEachChild(region, [&](Stmt *&inner) { captureIn(inner, regions - 1, step, true); });
  const SourceLocation where = step.getLocation();
  Captures captures = capturesOf(region);
  captures.push_back({{where, CapturedStmt::VCK_ByCopy, &step},
                      referTo(step, where, isInsideAnother),
                      step.getType()});
  place = withCaptures(region, captures);
}

} // namespace

void captureLinearSteps(const Directive &directive) {
  OMPExecutableDirective &node = directive.node;
  const OpenMPDirectiveKind kind = node.getDirectiveKind();
  if (!isOpenMPParallelDirective(kind) && !isOpenMPTargetExecutionDirective(kind))
    return;
  const mapping::Builder build(directive.sema.Context, node.getBeginLoc());
  SmallVector<Stmt *> statements;
  for (OMPClause *each : node.clauses()) {
    auto *clause = dyn_cast<OMPLinearClause>(each);
    if (clause == nullptr || clause->getCalcStep() == nullptr)
      continue;
    // That is `saved = step`. The clause keeps it after its final expressions and the step itself.
    auto *saving = cast<BinaryOperator>(std::exchange(clause->finals().end()[1], nullptr));
    VarDecl &step = *namedVariable(saving->getLHS());
    step.setInit(saving->getRHS());
    statements.push_back(build.declare(&step));
    captureIn(*node.children().begin(), SemaOpenMP::getOpenMPCaptureLevels(kind), step, false);
  }
  if (statements.empty())
    return;
  statements.push_back(directive.place);
  directive.place = build.block(statements);
}

} // namespace ompspirv
