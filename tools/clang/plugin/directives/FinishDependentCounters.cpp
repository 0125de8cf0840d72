// In a collapsed nest whose inner bounds use an outer counter, clang computes the inner counter's
// last value from its longest run. Here the nest runs once more without its body, which gives the
// value of the sequential program. The optimiser turns most such loops into a formula.
#include "directives/Directives.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {
namespace {

Stmt *withBody(Sema &sema, ForStmt &loop, Stmt *body) {
  const SourceLocation where = loop.getForLoc();
  SmallVector<Stmt *> statements{loop.getInit()};
  // Where the construct's own copy of the counter is still in scope, clang keeps using that one.
  if (auto *declaration = dyn_cast<DeclStmt>(loop.getInit())) {
    auto &counter = *cast<VarDecl>(declaration->getSingleDecl());
    statements.push_back(
        sema.BuildBinOp(nullptr, where, BO_Assign, referTo(counter, where), counter.getInit())
            .get());
  }
  statements.push_back(new (sema.Context) ForStmt(sema.Context, nullptr, loop.getCond(), nullptr,
                                                  loop.getInc(), body, where, where, where));
  return mapping::Builder(sema.Context, where).block(statements);
}

} // namespace

void finishDependentCounters(const Directive &directive) {
  auto *node = dyn_cast<OMPLoopDirective>(&directive.node);
  if (node == nullptr || llvm::count(node->dependent_counters(), nullptr) == node->getLoopsNumber())
    return;
  ASTContext &context = directive.sema.Context;
  const SourceLocation where = node->getBeginLoc();
  const QuietSema quiet(directive.sema);
  SmallVector<ForStmt *> loops;
  OMPLoopDirective::doForAllLoops(
      node->getRawStmt(), /*TryImperfectlyNestedLoops=*/true, node->getLoopsNumber(),
      [&](unsigned level, Stmt *statement) {
        // Other loops take no part in a dependence.
        auto *loop = dyn_cast<ForStmt>(statement);
        if (loop == nullptr || !node->counters()[level]->getType()->isScalarType())
          return false;
        loops.push_back(loop);
        if (node->dependent_counters()[level] == nullptr || isa<DeclStmt>(loop->getInit()))
          return false;
        Stmt *nest = new (context) NullStmt(where);
        for (ForStmt *outer : llvm::reverse(loops))
          nest = withBody(directive.sema, *outer, nest);
        const_cast<Expr *&>(node->finals()[level]) =
            new (context) StmtExpr(cast<CompoundStmt>(nest), context.VoidTy, where, where, 0);
        return false;
      });
}

} // namespace ompspirv
