#include "mapping/Paths.h"

using namespace clang;

namespace ompspirv::mapping {
namespace {

/// One step towards the variable, or null at the end.
Expr *inner(Expr *expression) {
  Expr *next = nullptr;
  if (auto *member = dyn_cast<MemberExpr>(expression))
    next = member->getBase();
  else if (auto *subscript = dyn_cast<ArraySubscriptExpr>(expression))
    next = subscript->getBase();
  else if (auto *section = dyn_cast<ArraySectionExpr>(expression))
    next = section->getBase();
  else if (auto *shaping = dyn_cast<OMPArrayShapingExpr>(expression))
    next = shaping->getBase();
  else if (auto *unary = dyn_cast<UnaryOperator>(expression))
    next = unary->getSubExpr();
  else if (auto *sum = dyn_cast<BinaryOperator>(expression))
    next = sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS();
  return next != nullptr ? next->IgnoreParenCasts() : nullptr;
}

bool isReferenceMember(const Expr *expression) {
  const auto *member = dyn_cast<MemberExpr>(expression);
  return member != nullptr && member->getMemberDecl()->getType()->isReferenceType();
}

/// Whether the code generator can take the address of each pointer in it.
bool hasPlainPath(const ListItem &item) {
  bool isPastPointer = false;
  for (const auto &component : llvm::drop_begin(item.components)) {
    const QualType type = component.getAssociatedExpression()->getType();
    if (isPastPointer && type->isPlaceholderType())
      return false;
    isPastPointer |= type->isPointerType();
  }
  return true;
}

} // namespace

Origin originOf(const Builder &build, Expr *object) {
  for (Expr *next = inner(object); next != nullptr; object = next, next = inner(next)) {
    if (next->getType()->isPointerType() && !isa<BinaryOperator>(next))
      return {build.address(next), next->isGLValue() ? next : nullptr};
    if (isReferenceMember(next))
      return {build.addressOf(next), nullptr};
  }
  return {build.addressOf(object), nullptr};
}

SmallVector<std::pair<Expr *, Expr *>> pointersOnPath(const Builder &build, Expr *object) {
  SmallVector<std::pair<Expr *, Expr *>> pointers;
  Expr *pointer = originOf(build, object).pointer;
  while (pointer != nullptr && inner(pointer) != nullptr && !isReferenceMember(pointer)) {
    const Origin origin = originOf(build, pointer);
    pointers.emplace_back(origin.base, build.addressOf(pointer));
    pointer = origin.pointer;
  }
  return pointers;
}

void notePointersOnPaths(const Builder &build, OpenMPDirectiveKind kind, ListItems &items) {
  if (!isOpenMPTargetMapEnteringDirective(kind))
    return;
  std::vector<ListItem> notes;
  for (const ListItem &item : items.all) {
    if (item.written.isInvalid() || item.iterators != nullptr || !hasPlainPath(item))
      continue;
    // A data directive needs them only where it also names other members.
    if (!isOpenMPTargetExecutionDirective(kind) &&
        llvm::count_if(items.all,
                       [&](const ListItem &other) { return other.variable == item.variable; }) == 1)
      continue;
    for (const auto &[base, pointer] : pointersOnPath(build, item.expression()))
      notes.push_back(ListItem::ofNote(build, Note::PointerOnPath, base, pointer));
  }
  for (const ListItem &note : notes)
    items.add(note);
}

} // namespace ompspirv::mapping
