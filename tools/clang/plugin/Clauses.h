// Giving a directive other clauses than it was parsed with.
#pragma once

#include "Clang.h"

namespace ompspirv {

void setClauses(const clang::ASTContext &context, clang::OMPExecutableDirective &directive,
                llvm::ArrayRef<clang::OMPClause *> clauses);
void setClauses(const clang::ASTContext &context, clang::OMPDeclareMapperDecl &mapper,
                llvm::ArrayRef<clang::OMPClause *> clauses);

} // namespace ompspirv
