// A `nowait` region must see its firstprivate arrays, structs and closures as they were when it was
// created. Clang passes the runtime the originals, which may by then have changed or gone.
#include "mapping/Steps.h"

using namespace clang;

namespace ompspirv::mapping {

void copyFirstprivatesEarly(const Builder &build, OMPExecutableDirective &region,
                            ListItems &items) {
  if (!region.hasClausesOfKind<OMPNowaitClause>())
    return;
  llvm::SmallPtrSet<const Decl *, 8> firstprivates;
  for (const auto *clause : region.getClausesOfKind<OMPFirstprivateClause>())
    for (const Expr *variable : clause->varlist())
      if (const auto *reference = dyn_cast<DeclRefExpr>(variable))
        firstprivates.insert(reference->getDecl()->getCanonicalDecl());

  const CapturedStmt *task = region.getCapturedStmt(llvm::omp::OMPD_task);
  for (const auto &capture : region.getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    if (!capture.capturesVariable() || !firstprivates.contains(capture.getCapturedVar()))
      continue;
    // The task's captures name each variable as the code around the directive must.
    Expr *object = build.use(capture.getCapturedVar());
    for (const auto [outer, name] : llvm::zip(task->captures(), task->capture_inits()))
      if ((outer.capturesVariable() || outer.capturesVariableByCopy()) &&
          outer.getCapturedVar() == capture.getCapturedVar())
        object = name->IgnoreImpCasts();
    Expr *copy = build.call("__tgt_spirv_copy_early", build.addressType(),
                            {build.addressOf(object), build.sizeOf(object->getType())});
    items.add(ListItem::ofNote(build, Note::EarlyCopy, build.addressOf(object), copy));
  }
}

} // namespace ompspirv::mapping
