// A target region inside `parallel private(v)` must get the thread's copy of `v`. If `v` is also
// under `declare target`, clang gives it the device's global instead.
#include "directives/Directives.h"

using namespace clang;

namespace ompspirv {
namespace {

bool isUsedOnDevice(Stmt &statement, const VarDecl &variable, bool isInTarget) {
  if (auto *name = dyn_cast<DeclRefExpr>(&statement))
    return isInTarget && namedVariable(name) == &variable &&
           !name->refersToEnclosingVariableOrCapture();
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(&statement))
    isInTarget |= isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
  bool found = false;
  forEachChild(statement, [&](Stmt *&child) {
    found = found || isUsedOnDevice(*child, variable, isInTarget);
  });
  return found;
}

} // namespace

void refuseHiddenCopies(const Directive &directive) {
  for (OMPClause *clause : directive.node.clauses()) {
    if (!isOpenMPPrivate(clause->getClauseKind()) || clause->isImplicit())
      continue;
    for (Stmt *item : clause->children())
      if (const VarDecl *variable = namedVariable(item);
          variable != nullptr && OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable) &&
          isUsedOnDevice(*directive.node.getAssociatedStmt(), *variable, false))
        refuse(directive, "a target region in this construct would use the device's '" +
                              variable->getName() +
                              "' and not the private copy; give the copy a name of its own");
  }
}

} // namespace ompspirv
