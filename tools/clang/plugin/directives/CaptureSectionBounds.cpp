// In `target teams reduction(+ : bins[0 : count])`, the device works out the section's bounds. If
// `count` is a global, clang names that, though the device has none. So the host works them out.
#include "directives/Directives.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {
namespace {

bool namesHostGlobal(Stmt *expression) {
  if (expression == nullptr)
    return false;
  if (auto *name = dyn_cast<DeclRefExpr>(expression)) {
    const VarDecl *variable = namedVariable(name);
    return variable != nullptr && !variable->hasLocalStorage() &&
           name->isNonOdrUse() == NOUR_None &&
           !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable);
  }
  return llvm::any_of(expression->children(), namesHostGlobal);
}

} // namespace

void captureSectionBounds(const Directive &directive) {
  if (!isOpenMPTargetExecutionDirective(directive.node.getDirectiveKind()))
    return;
  ASTContext &context = directive.sema.Context;
  const mapping::Builder build(context, directive.node.getBeginLoc());
  SmallVector<VarDecl *> copies;
  const auto copied = [&](Expr *bound) {
    if (!namesHostGlobal(bound) || bound->isIntegerConstantExpr(context))
      return bound;
    VarDecl *copy = copies.emplace_back(build.variable(bound->getType().getUnqualifiedType()));
    copy->setInit(bound);
    return static_cast<Expr *>(ImplicitCastExpr::Create(context, copy->getType(), CK_LValueToRValue,
                                                        referTo(*copy, build.location), nullptr,
                                                        VK_PRValue, {}));
  };
  for (OMPClause *each : directive.node.clauses())
    if (auto *clause = dyn_cast<OMPReductionClause>(each))
      for (Expr *&item : clause->varlist())
        // A new node, since a template shares the old one with all its instances.
        if (auto *old = dyn_cast<ArraySectionExpr>(item->IgnoreParens());
            old != nullptr &&
            (namesHostGlobal(old->getLowerBound()) || namesHostGlobal(old->getLength())))
          item = new (context) ArraySectionExpr(
              old->getBase(), copied(old->getLowerBound()), copied(old->getLength()),
              old->getStride(), old->getType(), old->getValueKind(), old->getObjectKind(),
              old->getColonLocFirst(), old->getColonLocSecond(), old->getRBracketLoc());
  evaluateBefore(directive, copies);
}

} // namespace ompspirv
