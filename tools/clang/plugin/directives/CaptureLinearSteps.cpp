// Clang evaluates the step of `parallel for linear(k : step)` inside the parallel region, but gives
// the region only the variables that its body names. So the step is evaluated before the construct,
// and each of its regions gets the value.
#include "directives/Directives.h"

using namespace clang;

namespace ompspirv {

void captureLinearSteps(const Directive &directive) {
  OMPExecutableDirective &node = directive.node;
  const OpenMPDirectiveKind kind = node.getDirectiveKind();
  if (!isOpenMPParallelDirective(kind) && !isOpenMPTargetExecutionDirective(kind))
    return;
  SmallVector<VarDecl *> steps;
  for (OMPClause *each : node.clauses()) {
    auto *clause = dyn_cast<OMPLinearClause>(each);
    if (clause == nullptr || clause->getCalcStep() == nullptr)
      continue;
    // That is `saved = step`. The clause keeps it after its final expressions and the step itself.
    auto *saving = cast<BinaryOperator>(std::exchange(clause->finals().end()[1], nullptr));
    VarDecl &step = *namedVariable(saving->getLHS());
    step.setInit(saving->getRHS());
    steps.push_back(&step);
  }
  evaluateBefore(directive, steps);
}

} // namespace ompspirv
