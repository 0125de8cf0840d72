// Clauses for which clang writes wrong code, and which a directive means the same without.
#include "Clauses.h"
#include "directives/Directives.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {
namespace {

/// On our devices a task runs at once, so it can reduce into the original, which it shares in any
/// case. For an array of variable length, clang would add a call that is not valid IR.
bool isTaskReduction(OpenMPDirectiveKind kind, const OMPClause *clause) {
  return (isa<OMPInReductionClause>(clause) && isOpenMPTaskingDirective(kind)) ||
         (isa<OMPReductionClause>(clause) && isOpenMPTaskLoopDirective(kind));
}

/// The group's tasks still capture the variable in which it would keep its reductions.
Stmt *withoutReductions(ASTContext &context, OMPTaskgroupDirective &group) {
  const SourceLocation where = group.getBeginLoc();
  const mapping::Builder build(context, where);
  return build.block({build.declare(namedVariable(group.getReductionRef())),
                      OMPTaskgroupDirective::Create(context, where, group.getEndLoc(), {},
                                                    group.getAssociatedStmt(), nullptr)});
}

/// Clang crashes on a reduced array that `allocate` names. Our allocators all give the same memory.
void dropAllocatorsOfReduced(const OMPExecutableDirective &node) {
  for (const auto *reduction : node.getClausesOfKind<OMPReductionClause>())
    for (const Expr *copy : reduction->privates())
      if (const auto *name = dyn_cast_or_null<DeclRefExpr>(copy))
        const_cast<ValueDecl *>(name->getDecl())->dropAttr<OMPAllocateDeclAttr>();
}

} // namespace

void dropHarmfulClauses(const Directive &directive) {
  ASTContext &context = directive.sema.Context;
  OMPExecutableDirective &node = directive.node;
  const bool isOurDevice = context.getTargetInfo().getTriple().isSPIRV();
  if (isOurDevice && node.hasClausesOfKind<OMPTaskReductionClause>()) {
    directive.place = withoutReductions(context, cast<OMPTaskgroupDirective>(node));
    return;
  }
  if (isOurDevice)
    dropAllocatorsOfReduced(node);
  SmallVector<OMPClause *> clauses(node.clauses());
  // For `atomic compare weak` clang writes nothing at all. A strong comparison is a weak one too.
  llvm::erase_if(clauses, [&](const OMPClause *clause) {
    return isa<OMPWeakClause>(clause) ||
           (isOurDevice && isTaskReduction(node.getDirectiveKind(), clause));
  });
  if (clauses.size() != node.getNumClauses())
    setClauses(context, node, clauses);
}

} // namespace ompspirv
