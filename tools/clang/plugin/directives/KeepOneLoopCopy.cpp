// For `simd if(...)` clang writes the loop twice, with vectors and without. A variable-length array
// or a label cannot be written twice: the second copy would use the first one's. Such a loop is
// kept only without vectors, which is right whatever the condition.
#include "Clauses.h"
#include "directives/Directives.h"

using namespace clang;

namespace ompspirv {
namespace {

bool declaresVariableLength(const Stmt &statement) {
  if (const auto *declarations = dyn_cast<DeclStmt>(&statement))
    return llvm::any_of(declarations->decls(), [](const Decl *each) {
      const auto *variable = dyn_cast<VarDecl>(each);
      return variable != nullptr && variable->getType()->isVariablyModifiedType();
    });
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(&statement))
    for (const auto *clause : directive->getClausesOfKind<OMPReductionClause>())
      for (const Expr *copy : clause->privates())
        if (copy->getType()->isVariablyModifiedType())
          return true;
  return false;
}

bool cannotBeCopied(Stmt &statement) {
  bool found = isa<LabelStmt>(statement) || declaresVariableLength(statement);
  forEachChild(statement, [&found](Stmt *&child) { found = found || cannotBeCopied(*child); });
  return found;
}

} // namespace

void keepOneLoopCopy(const Directive &directive) {
  OMPExecutableDirective &node = directive.node;
  if (!isOpenMPSimdDirective(node.getDirectiveKind()) || !node.hasClausesOfKind<OMPIfClause>() ||
      !cannotBeCopied(*node.getAssociatedStmt()))
    return;
  const ASTContext &context = directive.sema.Context;
  const SourceLocation where = node.getBeginLoc();
  // Clang goes by the first clause that applies to `simd`.
  SmallVector<OMPClause *> clauses{new (context) OMPIfClause(
      llvm::omp::OMPD_simd, directive.sema.ActOnIntegerConstant(where, 0).get(), nullptr,
      llvm::omp::OMPD_unknown, where, where, where, where, where)};
  llvm::append_range(clauses, node.clauses());
  setClauses(context, node, clauses);
}

} // namespace ompspirv
