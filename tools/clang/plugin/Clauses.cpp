#include "Clauses.h"

using namespace clang;

namespace ompspirv {
namespace {

/// A directive's clauses lie in a block of fixed size, which only a directive may allocate.
struct AnyDirective : OMPExecutableDirective {
  static constexpr auto children = &AnyDirective::Data;

  AnyDirective()
      : OMPExecutableDirective(OMPTargetDirectiveClass, llvm::omp::OMPD_target, {}, {}) {}

  static OMPChildren *withClauses(const ASTContext &context, OMPChildren &old,
                                  ArrayRef<OMPClause *> clauses) {
    Stmt *statement = old.hasAssociatedStmt() ? old.getAssociatedStmt() : nullptr;
    OMPChildren *fresh =
        createDirective<AnyDirective>(context, clauses, statement, old.getNumChildren())->Data;
    llvm::copy(old.getChildren(), fresh->getChildren().begin());
    return fresh;
  }
};

struct AnyMapper : OMPDeclarativeDirective<ValueDecl> {
  static constexpr auto children = &AnyMapper::Data;
};

} // namespace

void setClauses(const ASTContext &context, OMPExecutableDirective &directive,
                ArrayRef<OMPClause *> clauses) {
  OMPChildren *&children = directive.*AnyDirective::children;
  children = AnyDirective::withClauses(context, *children, clauses);
}

void setClauses(const ASTContext &context, OMPDeclareMapperDecl &mapper,
                ArrayRef<OMPClause *> clauses) {
  OMPChildren *&children = mapper.*AnyMapper::children;
  children = AnyDirective::withClauses(context, *children, clauses);
}

} // namespace ompspirv
