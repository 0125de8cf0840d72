// Small repairs of single clauses.
#include "mapping/Steps.h"

using namespace clang;

namespace ompspirv::mapping {

// Clang passes -1 for a directive without the clause, so `device(-1)` would mean the default.
void tellHostFromDefault(const Builder &build, OMPDeviceClause &clause) {
  if (clause.getModifier() != OMPC_DEVICE_ancestor)
    *clause.children().begin() = build.call("__tgt_spirv_device_number", build.integerType(),
                                            {build.integer(clause.getDevice())});
}

// Clang crashes on a region that maps both a struct and its member by way of a reference or
// `this`. It does not if it takes them for parts of different variables.
void separateMembers(const Builder &build, ListItems &items) {
  for (ListItem &item : items.all)
    if ((item.variable == nullptr || item.variable->getType()->isReferenceType()) &&
        llvm::any_of(items.all, [&](const ListItem &whole) { return item.isMemberOf(whole); })) {
      item.variable = build.variable(build.context.CharTy);
      items.changed = true;
    }
}

// For `map(p[i].member)`, clang's kernel expects the address of `p` and its host passes the value.
// The two agree once `p` itself is mapped.
void mapPointersTakenByAddress(OMPExecutableDirective &region, ListItems &items) {
  for (const auto &capture : region.getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    if (!capture.capturesVariable() ||
        !capture.getCapturedVar()->getType().getNonReferenceType()->isPointerType())
      continue;
    const auto startsHere = [&](const ListItem &item) {
      return item.variable == capture.getCapturedVar();
    };
    const auto isPointerItself = [&](const ListItem &item) {
      return startsHere(item) && item.components.size() == 1;
    };
    const auto item = llvm::find_if(items.all, startsHere);
    if (item != items.all.end() && llvm::none_of(items.all, isPointerItself))
      items.add({.components = {item->components.back()},
                 .variable = item->variable,
                 .type = OMPC_MAP_to});
  }
}

// Where the directive also maps the member, clang takes that item's base, which is `this`. It does
// not match the two if one is in parentheses.
void lookUpMembersAlone(const Builder &build, OMPUseDeviceAddrClause &clause) {
  using Component = OMPClauseMappableExprCommon::MappableComponent;
  for (const auto &list : clause.component_lists()) {
    auto &last = const_cast<Component &>(std::get<1>(list).back());
    Expr *member = last.getAssociatedExpression();
    if (isa<MemberExpr>(member) && !member->getType()->isPointerType())
      last = Component(new (build.context) ParenExpr(build.location, build.location, member),
                       last.getAssociatedDeclaration(), false);
  }
}

} // namespace ompspirv::mapping
