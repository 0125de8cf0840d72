#include "mapping/ListItems.h"

#include "Clauses.h"

using namespace clang;

namespace ompspirv::mapping {
namespace {

template <class Clause>
ListItem sharedByMotion(Clause &clause, OpenMPMapClauseKind type) {
  ListItem shared{.type = type};
  if (llvm::is_contained(clause.getMotionModifiers(), OMPC_MOTION_MODIFIER_present))
    shared.modifiers.push_back(OMPC_MAP_MODIFIER_present);
  return shared;
}

} // namespace

ListItem ListItem::ofBytes(const Builder &build, Expr *base, Expr *bytes) {
  ListItem item{.variable = build.variable(build.context.CharTy)};
  item.components.emplace_back(bytes, nullptr, false);
  item.components.emplace_back(build.bytesAt(base, 1), item.variable, false);
  return item;
}

ListItem ListItem::ofNote(const Builder &build, Note note, Expr *base, Expr *begin, Expr *shownAs) {
  return ofBytes(build, base, build.bytesAt(begin, static_cast<int64_t>(note), shownAs));
}

void ListItem::becomeList(const Builder &build, Note note, Expr *list) {
  const ListItem carrier = ofNote(build, note, build.null(), list, expression());
  components = carrier.components;
  variable = carrier.variable;
  iterators = nullptr;
}

bool ListItem::isMemberOf(const ListItem &whole) const {
  if (variable != whole.variable || components.size() <= whole.components.size())
    return false;
  for (const auto [one, other] :
       llvm::zip(llvm::reverse(components), llvm::reverse(whole.components)))
    if (one.getAssociatedDeclaration() != other.getAssociatedDeclaration())
      return false;
  const auto between = ArrayRef(components).drop_back(whole.components.size() - 1).drop_front();
  return llvm::none_of(between, [](const auto &component) {
    return component.getAssociatedExpression()->getType()->isPointerType();
  });
}

OMPClause *ListItem::toClause(const ASTContext &context) const {
  SmallVector<OpenMPMapModifierKind> padded = modifiers;
  padded.resize(NumberOfOMPMapClauseModifiers, OMPC_MAP_MODIFIER_unknown);
  const std::array<SourceLocation, NumberOfOMPMapClauseModifiers> locations{};
  return OMPMapClause::Create(context, {written, written, written}, expression(), variable,
                              components, mapper, nullptr, padded, locations, {}, {}, type, false,
                              written);
}

ListItems::ListItems(ArrayRef<OMPClause *> clauses) {
  for (OMPClause *clause : clauses)
    if (auto *map = dyn_cast<OMPMapClause>(clause))
      read(*map,
           {.type = map->getMapType(), .modifiers = llvm::to_vector(map->getMapTypeModifiers())});
    else if (auto *to = dyn_cast<OMPToClause>(clause))
      read(*to, sharedByMotion(*to, OMPC_MAP_to));
    else if (auto *from = dyn_cast<OMPFromClause>(clause))
      read(*from, sharedByMotion(*from, OMPC_MAP_from));
    else
      otherClauses.push_back(clause);
}

// Clang keeps a clause's components sorted by variable and its mappers as they were written, and
// pairs them by position. One clause for each item keeps every mapper with its own.
template <class Clause>
void ListItems::read(Clause &clause, ListItem shared) {
  shared.written = clause.getBeginLoc();
  if (Expr *iterators = clause.getIteratorModifier())
    shared.iterators = dyn_cast<OMPIteratorExpr>(iterators->IgnoreParenImpCasts());
  for (const auto &list : clause.component_lists()) {
    ListItem item = shared;
    item.variable = const_cast<ValueDecl *>(std::get<0>(list));
    item.components.assign(std::get<1>(list).begin(), std::get<1>(list).end());
    for (const auto [expression, mapper] : llvm::zip(clause.varlist(), clause.mapperlists()))
      if (expression->IgnoreParenCasts() == item.expression())
        item.mapper = mapper;
    changed |= item.mapper != nullptr;
    all.push_back(item);
  }
}

void ListItems::add(ListItem item) {
  all.push_back(std::move(item));
  changed = true;
}

SmallVector<OMPClause *> ListItems::toClauses(const ASTContext &context) const {
  SmallVector<OMPClause *> clauses = otherClauses;
  for (const ListItem &item : all)
    clauses.push_back(item.toClause(context));
  return clauses;
}

void ListItems::writeTo(OMPExecutableDirective &directive, const ASTContext &context) const {
  if (changed)
    setClauses(context, directive, toClauses(context));
}

void ListItems::writeTo(OMPDeclareMapperDecl &mapper, const ASTContext &context) const {
  if (changed)
    setClauses(context, mapper, toClauses(context));
}

} // namespace ompspirv::mapping
