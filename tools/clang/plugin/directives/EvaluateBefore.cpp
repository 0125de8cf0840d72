#include "directives/Directives.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {
namespace {

void captureIn(Stmt *&place, unsigned regions, VarDecl &variable, bool isInsideAnother) {
  auto &region = *cast<CapturedStmt>(place);
  if (regions > 1)
    forEachChild(region, [&](Stmt *&inner) { captureIn(inner, regions - 1, variable, true); });
  const SourceLocation where = variable.getLocation();
  Captures captures = capturesOf(region);
  captures.push_back({{where, CapturedStmt::VCK_ByCopy, &variable},
                      referTo(variable, where, isInsideAnother),
                      variable.getType()});
  place = withCaptures(region, captures);
}

} // namespace

void evaluateBefore(const Directive &directive, llvm::ArrayRef<VarDecl *> variables) {
  if (variables.empty())
    return;
  OMPExecutableDirective &node = directive.node;
  const mapping::Builder build(directive.sema.Context, node.getBeginLoc());
  SmallVector<Stmt *> statements;
  for (VarDecl *variable : variables) {
    statements.push_back(build.declare(variable));
    captureIn(*node.children().begin(), SemaOpenMP::getOpenMPCaptureLevels(node.getDirectiveKind()),
              *variable, false);
  }
  statements.push_back(directive.place);
  directive.place = build.block(statements);
}

} // namespace ompspirv
