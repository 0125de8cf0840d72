// Clang ignores the `iterator` modifier, and describes most sections that have gaps wrongly. Such
// an item becomes loops that list its contiguous pieces for the runtime.
#include "mapping/Paths.h"
#include "mapping/Steps.h"

using namespace clang;

namespace ompspirv::mapping {
namespace {

bool mayHaveGaps(const ListItem &item) {
  return llvm::any_of(item.components, [&](const auto &component) {
    const auto *section = dyn_cast<ArraySectionExpr>(component.getAssociatedExpression());
    return section != nullptr && (section->getStride() != nullptr || section != item.expression());
  });
}

class Lister {
public:
  Lister(const Builder &build, bool attaches)
      : build(build), attaches(attaches), list(build.variable(build.addressType())) {}

  /// An expression that makes the list.
  Expr *listOf(const ListItem &item) {
    if (item.iterators != nullptr)
      for (unsigned index = 0; index < item.iterators->numOfIterators(); ++index)
        addLoop(*item.iterators, index);
    Stmt *statement = addPiece(item.expression());
    for (const Loop &loop : llvm::reverse(loops)) {
      SmallVector<Stmt *> body = loop.setUp;
      body.push_back(statement);
      statement = build.loop(loop.counter, loop.count, build.block(body));
    }
    return build.after({build.declare(list), statement}, build.value(build.use(list)));
  }

private:
  struct Loop {
    VarDecl *counter;
    Expr *count;
    SmallVector<Stmt *> setUp;
  };

  void addLoop(OMPIteratorExpr &iterators, unsigned index) {
    const OMPIteratorHelperData &helper = iterators.getHelper(index);
    helper.CounterVD->setInit(new (build.context)
                                  ImplicitValueInitExpr(helper.CounterVD->getType()));
    // Clang divides without sign, so its count is wrong for a range that ends before it begins.
    const OMPIteratorExpr::IteratorRange range = iterators.getIteratorRange(index);
    loops.push_back({helper.CounterVD,
                     stepsBetween(range.Begin, range.End, range.Step),
                     {build.declare(iterators.getIteratorDecl(index)), helper.Update}});
  }

  /// Not positive if there are none.
  Expr *stepsBetween(Expr *begin, Expr *end, Expr *step) const {
    Expr *distance = build.distance(begin, end);
    if (step == nullptr)
      return distance;
    Expr *sign = build.arithmetic(build.arithmetic(step, BO_Shr, build.integer(63)), BO_Or,
                                  build.integer(1));
    Expr *rounding = build.arithmetic(step, BO_Sub, sign);
    return build.arithmetic(build.arithmetic(distance, BO_Add, rounding), BO_Div, step);
  }

  Expr *lowerBound(ArraySectionExpr &section) const {
    return section.getLowerBound() != nullptr ? section.getLowerBound() : build.integer(int64_t{0});
  }

  Expr *length(ArraySectionExpr &section, Expr *array) const {
    if (section.getLength() != nullptr)
      return section.getLength();
    if (section.getColonLocFirst().isInvalid())
      return build.integer(1);
    const QualType type = array->getType();
    Expr *extent = build.arithmetic(build.sizeOf(type), BO_Div,
                                    build.sizeOf(type->getAsArrayTypeUnsafe()->getElementType()));
    return stepsBetween(lowerBound(section), extent, section.getStride());
  }

  /// Replaces each section with the element that a new loop is at.
  Expr *elementOf(Expr *expression) {
    auto *section = dyn_cast<ArraySectionExpr>(expression->IgnoreParenImpCasts());
    if (section == nullptr)
      return expression->IgnoreParenImpCasts();
    Expr *array = elementOf(section->getBase());
    VarDecl *counter = build.variable(build.integerType());
    loops.push_back({counter, length(*section, array), {}});
    Expr *offset = build.use(counter);
    if (section->getStride() != nullptr)
      offset = build.arithmetic(offset, BO_Mul, section->getStride());
    return build.element(array, build.arithmetic(lowerBound(*section), BO_Add, offset));
  }

  Stmt *addPiece(Expr *expression) {
    Expr *first = nullptr;
    Expr *count = build.integer(1);
    auto *section = dyn_cast<ArraySectionExpr>(expression);
    if (section != nullptr && section->getStride() == nullptr) {
      Expr *array = elementOf(section->getBase());
      first = build.element(array, lowerBound(*section));
      count = length(*section, array);
    } else if (auto *shaping = dyn_cast<OMPArrayShapingExpr>(expression)) {
      first = build.element(shaping->getBase(), build.integer(int64_t{0}));
      for (Expr *dimension : shaping->getDimensions())
        count = build.arithmetic(count, BO_Mul, dimension);
    } else {
      first = elementOf(expression);
    }

    const Origin origin = originOf(build, first);
    Expr *begin = build.addressOf(first);
    SmallVector<Stmt *> calls{
        add(origin.base, begin, build.arithmetic(count, BO_Mul, build.sizeOf(first->getType())))};
    if (attaches && origin.pointer != nullptr) {
      calls.push_back(add(build.addressOf(origin.pointer), begin, build.integer(Note::Attach)));
      for (const auto &[base, pointer] : pointersOnPath(build, first))
        calls.push_back(add(base, pointer, build.integer(Note::PointerOnPath)));
    }
    return build.block(calls);
  }

  Stmt *add(Expr *base, Expr *begin, Expr *size) const {
    return build.assign(list, build.call("__tgt_spirv_add_item", build.addressType(),
                                         {build.value(build.use(list)), base, begin, size}));
  }

  const Builder &build;
  const bool attaches;
  VarDecl *list;
  SmallVector<Loop> loops;
};

/// For pieces of an array or struct that a region uses. It would otherwise be copied whole.
std::optional<ListItem> blockFor(const ListItem &item) {
  if (item.variable == nullptr || item.components.size() == 1 ||
      OMPClauseMappableExprCommon::findAttachPtrExpr(item.components, llvm::omp::OMPD_target).first)
    return std::nullopt;
  return ListItem{.components = {item.components.back()}, .variable = item.variable};
}

} // namespace

Expr *listOf(const Builder &build, const ListItem &item, bool attaches) {
  return Lister(build, attaches).listOf(item);
}

void listPieces(const Builder &build, OpenMPDirectiveKind kind, ListItems &items) {
  std::vector<ListItem> blocks;
  for (ListItem &item : items.all) {
    if (item.iterators == nullptr && (kind != llvm::omp::OMPD_target_update || !mayHaveGaps(item)))
      continue;
    if (isOpenMPTargetExecutionDirective(kind))
      if (const std::optional<ListItem> block = blockFor(item))
        blocks.push_back(*block);
    item.becomeList(build, kind == llvm::omp::OMPD_target_data ? Note::ListUsedTwice : Note::List,
                    listOf(build, item, isOpenMPTargetMapEnteringDirective(kind)));
    items.changed = true;
  }
  llvm::append_range(items.all, blocks);
}

} // namespace ompspirv::mapping
