// Clang generates the list items of `target data` with one IR builder and their arrays with
// another, which misses any block that the first has started. So a `?:` in a bound, a call that may
// throw or a sanitizer's check gives broken code. Generating an `atomic compare` brings the second
// builder up to the first, so the directive gets a last, empty item that does one on a variable of
// its own.
#include "mapping/Steps.h"

using namespace clang;

namespace ompspirv::mapping {

void allowBranches(const Builder &build, ListItems &items) {
  ASTContext &context = build.context;
  const SourceLocation location = build.location;
  VarDecl *unused = build.variable(build.integerType());
  Expr *one = build.integer(1);
  const std::array<OMPClause *, 2> clauses{new (context) OMPCompareClause(location, location),
                                           new (context) OMPRelaxedClause(location, location)};
  Stmt *atomic = OMPAtomicDirective::Create(
      context, location, location, clauses, one,
      {.X = build.use(unused), .E = one, .D = one, .Cond = build.arithmetic(one, BO_EQ, one)});
  items.add(ListItem::ofNote(build, Note::List, build.null(),
                             build.after({build.declare(unused), atomic}, build.null())));
}

} // namespace ompspirv::mapping
