// A directive's `map`, `to` and `from` clauses as one list that repairs can edit.
#pragma once

#include "mapping/Builder.h"

#include <clang/AST/DeclOpenMP.h>

namespace ompspirv::mapping {

struct ListItem {
  /// An item whose base, start and size are given outright, and which clang groups with no other.
  static ListItem ofBytes(const Builder &build, clang::Expr *base, clang::Expr *bytes);
  static ListItem ofNote(const Builder &build, Note note, clang::Expr *base, clang::Expr *begin,
                         clang::Expr *shownAs = nullptr);

  [[nodiscard]] clang::Expr *expression() const {
    return components.front().getAssociatedExpression();
  }
  void becomeList(const Builder &build, Note note, clang::Expr *list);
  /// As `s.a` is in `s`.
  [[nodiscard]] bool isMemberOf(const ListItem &whole) const;
  [[nodiscard]] clang::OMPClause *toClause(const clang::ASTContext &context) const;

  /// From the whole expression to the variable, or the member of `this`, that it starts with.
  clang::OMPClauseMappableExprCommon::MappableExprComponentList components;
  clang::ValueDecl *variable = nullptr; ///< Null for `this`.
  clang::Expr *mapper = nullptr;
  clang::OMPIteratorExpr *iterators = nullptr;
  clang::OpenMPMapClauseKind type = clang::OMPC_MAP_alloc;
  llvm::SmallVector<clang::OpenMPMapModifierKind> modifiers;
  clang::SourceLocation written; ///< Of its clause. Invalid if it is implicit.
};

class ListItems {
public:
  explicit ListItems(llvm::ArrayRef<clang::OMPClause *> clauses);

  void add(ListItem item);
  void writeTo(clang::OMPExecutableDirective &directive, const clang::ASTContext &context) const;
  void writeTo(clang::OMPDeclareMapperDecl &mapper, const clang::ASTContext &context) const;

  std::vector<ListItem> all;
  /// Unless a repair sets this, the directive keeps its own clauses.
  bool changed = false;

private:
  template <class Clause>
  void read(Clause &clause, ListItem shared);
  [[nodiscard]] llvm::SmallVector<clang::OMPClause *>
  toClauses(const clang::ASTContext &context) const;

  llvm::SmallVector<clang::OMPClause *> otherClauses;
};

} // namespace ompspirv::mapping
