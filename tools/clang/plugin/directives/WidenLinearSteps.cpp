// Clang computes a linear variable as `start + iteration * step`, and multiplies in the type of its
// iteration count. That is often a 32-bit unsigned one, so a negative step or a large product goes
// wrong for a pointer or a 64-bit variable. This multiplies in 64 bits.
#include "directives/Directives.h"

using namespace clang;

namespace ompspirv {

void widenLinearSteps(const Directive &directive) {
  auto *loop = dyn_cast<OMPLoopDirective>(&directive.node);
  if (loop == nullptr)
    return;
  Sema &sema = directive.sema;
  const SourceLocation where = loop->getBeginLoc();
  const QuietSema quiet(sema);
  const auto widen = [&](Expr *value) {
    return sema
        .PerformImplicitConversion(value, sema.Context.LongLongTy, AssignmentAction::Converting)
        .get();
  };
  const auto apply = [&](Expr *left, BinaryOperatorKind operation, Expr *right) {
    return sema.CreateBuiltinBinOp(where, operation, left, right).get();
  };
  for (OMPClause *each : loop->clauses()) {
    auto *clause = dyn_cast<OMPLinearClause>(each);
    if (clause == nullptr || clause->getStep() == nullptr)
      continue;
    // A step that is not constant is saved in a variable.
    Expr *step = clause->getCalcStep() != nullptr
                     ? cast<BinaryOperator>(clause->getCalcStep())->getLHS()
                     : clause->getStep();
    for (auto [update, copy, start] :
         llvm::zip(clause->updates(), clause->privates(), clause->inits())) {
      // The loop's own counter has no assignment here.
      if (!isa_and_nonnull<BinaryOperator>(update) ||
          sema.Context.getTypeSize(copy->getType()) < 64)
        continue;
      Expr *distance = apply(widen(loop->getIterationVariable()), BO_Mul, widen(step));
      update = apply(copy, BO_Assign, apply(start, BO_Add, distance));
    }
  }
}

} // namespace ompspirv
