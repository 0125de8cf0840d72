// In `target parallel` or `target teams`, a scalar without a map is copied once for the target, and
// the threads share that copy. Clang gives each thread one of its own. That is faster, and the same
// while nobody writes, so only variables that threads may communicate through are changed.
#include "directives/Directives.h"

using namespace clang;

namespace ompspirv {
namespace {

struct Use {
  bool isWritten = false;
  bool isWrittenInTurn = false; ///< Under `atomic` or `critical`.
  /// The region starts by assigning it, outside any construct: a temporary that lacks `private`.
  bool isTemporary = false;
};
using Uses = llvm::DenseMap<const VarDecl *, Use>;

void findUses(Stmt &statement, OpenMPDirectiveKind enclosing, Uses &uses) {
  if (auto *read = dyn_cast<ImplicitCastExpr>(&statement);
      read != nullptr &&
      (read->getCastKind() == CK_LValueToRValue || read->getType().isConstQualified()))
    if (const VarDecl *variable = namedVariable(read->getSubExpr())) {
      uses.try_emplace(variable);
      return;
    }
  if (auto *assignment = dyn_cast<BinaryOperator>(&statement);
      assignment != nullptr && assignment->getOpcode() == BO_Assign)
    if (const VarDecl *variable = namedVariable(assignment->getLHS())) {
      findUses(*assignment->getRHS(), enclosing, uses);
      uses.try_emplace(variable, Use{.isTemporary = enclosing == llvm::omp::OMPD_unknown});
      return findUses(*assignment->getLHS(), enclosing, uses);
    }
  if (const VarDecl *variable = namedVariable(&statement)) {
    uses[variable].isWritten = true;
    uses[variable].isWrittenInTurn |=
        enclosing == llvm::omp::OMPD_atomic || enclosing == llvm::omp::OMPD_critical;
  }
  if (auto *atomic = dyn_cast<OMPAtomicDirective>(&statement))
    if (const VarDecl *result = namedVariable(atomic->getV()))
      uses.try_emplace(result, Use{.isTemporary = enclosing == llvm::omp::OMPD_unknown});
  if (auto *directive = dyn_cast<OMPExecutableDirective>(&statement);
      directive != nullptr && !isa<OMPSimdDirective>(directive))
    enclosing = directive->getDirectiveKind();
  forEachChild(statement, [&](Stmt *&child) { findUses(*child, enclosing, uses); });
}

bool mentions(Stmt *statement, const VarDecl &variable) {
  return statement != nullptr && (namedVariable(statement) == &variable ||
                                  llvm::any_of(statement->children(), [&](Stmt *part) {
                                    return mentions(part, variable);
                                  }));
}

bool isListed(OMPExecutableDirective &node, const VarDecl &variable,
              ArrayRef<OpenMPClauseKind> kinds) {
  return llvm::any_of(node.clauses(), [&](OMPClause *clause) {
    return !clause->isImplicit() && llvm::is_contained(kinds, clause->getClauseKind()) &&
           llvm::any_of(clause->children(), [&](Stmt *item) {
             auto *section = dyn_cast_or_null<ArraySectionExpr>(item);
             return mentions(section != nullptr ? section->getBase() : item, variable);
           });
  });
}

bool isPointer(const VarDecl &variable) {
  return variable.getType().getNonReferenceType()->isPointerType();
}

bool mustShare(OMPExecutableDirective &node, const VarDecl &variable, const Use &use) {
  if (!use.isWritten || !variable.getType().getNonReferenceType()->isScalarType() ||
      isa<OMPCapturedExprDecl>(variable) ||
      isListed(node, variable,
               {llvm::omp::OMPC_private, llvm::omp::OMPC_firstprivate, llvm::omp::OMPC_lastprivate,
                llvm::omp::OMPC_linear, llvm::omp::OMPC_reduction}))
    return false;
  const bool isNamedShared = isListed(node, variable, llvm::omp::OMPC_shared);
  if (!isOpenMPTeamsDirective(node.getDirectiveKind()))
    return isNamedShared || !use.isTemporary || !isa<OMPLoopDirective>(node);
  // Teams have no barrier to meet at.
  const bool isWrittenInTurn = use.isWrittenInTurn && !use.isTemporary;
  return isWrittenInTurn || (isNamedShared && !isPointer(variable));
}

} // namespace

void shareScalars(const Directive &directive) {
  OMPExecutableDirective &node = directive.node;
  const OpenMPDirectiveKind kind = node.getDirectiveKind();
  const bool hasTeams = isOpenMPTeamsDirective(kind);
  if (!isOpenMPTargetExecutionDirective(kind) || (!hasTeams && !isOpenMPParallelDirective(kind)))
    return;
  if (const auto *rule = node.getSingleClause<OMPDefaultClause>())
    if (rule->getDefaultKind() == llvm::omp::OMP_DEFAULT_private ||
        rule->getDefaultKind() == llvm::omp::OMP_DEFAULT_firstprivate)
      return;

  Uses uses;
  findUses(*node.getInnermostCapturedStmt(), llvm::omp::OMPD_unknown, uses);
  auto &target = const_cast<CapturedStmt &>(*node.getCapturedStmt(llvm::omp::OMPD_target));
  for (const CapturedStmt::Capture &capture : target.captures()) {
    if (!capture.capturesVariable() && !capture.capturesVariableByCopy())
      continue;
    VarDecl &variable = *capture.getCapturedVar()->getCanonicalDecl();
    if (!mustShare(node, variable, uses.lookup(&variable)))
      continue;
    if (hasTeams && isPointer(variable)) {
      // Its argument is the device's address of what it points to, with no room for a shared copy.
      if (capture.capturesVariableByCopy())
        refuse(directive, "the teams of this region cannot share the pointer '" +
                              variable.getName() + "', which they change under 'atomic' or " +
                              "'critical'; change an index instead, and add it to the pointer");
      continue;
    }
    // One team shares the kernel's argument. Otherwise the shared copy is the one that the host
    // makes for a firstprivate variable that is passed by address, so the host keeps the clause.
    const bool sharesArgument = !hasTeams && capture.capturesVariableByCopy();
    if (!sharesArgument)
      captureByReference(target, variable);
    for (CapturedStmt *region = &target; region != node.getInnermostCapturedStmt();) {
      region = cast<CapturedStmt>(region->getCapturedStmt());
      captureByReference(*region, variable);
    }
    if (sharesArgument || directive.sema.getLangOpts().OpenMPIsTargetDevice)
      dropImplicitFirstprivate(node, variable);
  }
}

} // namespace ompspirv
