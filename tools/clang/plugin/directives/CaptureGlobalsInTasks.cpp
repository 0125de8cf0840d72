// A target region gets a global that is not under `declare target` as an argument, and hands it on
// to the regions inside. Clang forgets tasks: there it names the global itself, which the device
// lacks. This adds the captures that are missing, from the task outwards.
#include "directives/Directives.h"

using namespace clang;

namespace ompspirv {
namespace {

using Variables = llvm::SetVector<VarDecl *>;

/// Whether the target gets the variable's value rather than its address, by OpenMP's rules.
bool isPassedByValue(const OMPExecutableDirective &target, const VarDecl &variable) {
  const ASTContext &context = variable.getASTContext();
  const QualType type = variable.getType().getNonReferenceType();
  if (!type->isScalarType() || context.getTypeSize(type) > context.getTypeSize(context.VoidPtrTy))
    return false;
  for (const auto *map : target.getClausesOfKind<OMPMapClause>())
    for (const Expr *item : map->varlist())
      if (namedVariable(const_cast<Expr *>(item)) == &variable)
        return false;
  return type->isPointerType() ||
         llvm::none_of(target.getClausesOfKind<OMPDefaultmapClause>(), [](const auto *clause) {
           return clause->getDefaultmapModifier() == OMPC_DEFAULTMAP_MODIFIER_tofrom &&
                  clause->getDefaultmapKind() != OMPC_DEFAULTMAP_aggregate &&
                  clause->getDefaultmapKind() != OMPC_DEFAULTMAP_pointer;
         });
}

class Capturer {
public:
  Capturer(ASTContext &context, OMPExecutableDirective &target)
      : context(context), target(target),
        outermost(target.getCapturedStmt(llvm::omp::OMPD_target)) {}

  /// Adds to `missing` the globals that the statement needs from the region round it.
  void repair(Stmt *&place, bool inTask, Variables &missing) {
    if (auto *name = dyn_cast<DeclRefExpr>(place); name != nullptr && inTask)
      return repairName(*name, missing);
    if (auto *region = dyn_cast<CapturedStmt>(place))
      return repairRegion(place, *region, inTask, missing);
    if (auto *directive = dyn_cast<OMPExecutableDirective>(place)) {
      if (inTask)
        repairClauses(*directive, missing);
      inTask |= isa<OMPTaskDirective>(directive);
    }
    forEachChild(*place, [&](Stmt *&child) { repair(child, inTask, missing); });
  }

private:
  void repairName(DeclRefExpr &name, Variables &missing) {
    VarDecl *variable = namedVariable(&name);
    if (variable == nullptr || variable->hasLocalStorage() || variable->isConstexpr() ||
        name.isNonOdrUse() != NOUR_None || variable->hasAttr<OMPThreadPrivateDeclAttr>() ||
        OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable) ||
        outermost->getCapturedDecl()->Encloses(variable->getDeclContext()) ||
        name.refersToEnclosingVariableOrCapture())
      return;
    missing.insert(variable);
    // In place, since a loop's bounds share their nodes with expressions that clang derived.
    const QualType type = name.getType();
    const SourceLocation where = name.getLocation();
    new (&name) DeclRefExpr(context, variable, true, type, VK_LValue, where);
  }

  void repairClauses(OMPExecutableDirective &directive, Variables &missing) {
    for (OMPClause *clause : directive.clauses())
      for (Stmt *&operand : clause->used_children())
        if (operand != nullptr)
          repair(operand, true, missing);
  }

  void repairRegion(Stmt *&place, CapturedStmt &region, bool inTask, Variables &missing) {
    Variables needed;
    forEachChild(region, [&](Stmt *&body) { repair(body, inTask, needed); });
    needed.remove_if([&](const VarDecl *variable) { return region.capturesVariable(variable); });
    const bool isInside = &region != outermost;
    if (inTask)
      for (Stmt *&source : region.children())
        if (source != nullptr)
          repair(source, inTask, missing);
    if (needed.empty())
      return;
    place = capturing(region, needed);
    if (isInside)
      missing.insert_range(needed);
  }

  CapturedStmt *capturing(CapturedStmt &region, const Variables &variables) {
    const bool isInside = &region != outermost;
    const SourceLocation where = region.getBeginLoc();
    Captures captures = capturesOf(region);
    for (VarDecl *variable : variables) {
      const bool byValue = !isInside && isPassedByValue(target, *variable);
      const QualType type = variable->getType().getNonReferenceType();
      captures.push_back(
          {{where, byValue ? CapturedStmt::VCK_ByCopy : CapturedStmt::VCK_ByRef, variable},
           referTo(*variable, where, isInside),
           byValue ? type : context.getLValueReferenceType(type)});
    }
    return withCaptures(region, captures);
  }

  ASTContext &context;
  OMPExecutableDirective &target;
  const CapturedStmt *outermost;
};

} // namespace

void captureGlobalsInTasks(const Directive &directive) {
  if (!isOpenMPTargetExecutionDirective(directive.node.getDirectiveKind()))
    return;
  Variables missing;
  Capturer(directive.sema.Context, directive.node).repair(directive.place, false, missing);
}

} // namespace ompspirv
