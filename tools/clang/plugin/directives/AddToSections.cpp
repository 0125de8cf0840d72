// Clang gives each thread a copy of an array in a reduction, which a GPU has no room or time for.
// If the loop only adds to elements, as a histogram's does, nobody can tell whether there are
// copies. So the array leaves the clause, and each addition becomes a call that the device linker
// serves.
#include "Clauses.h"
#include "directives/Directives.h"
#include "mapping/Builder.h"
#include "omp-spirv/Primitives.h"

using namespace clang;

namespace ompspirv {
namespace {

/// Registers hold a shorter array.
constexpr int64_t shortestFixedLength = 17;

struct Section {
  VarDecl *array;
  QualType type;
  Element element;
  Expr *first;
  Expr *count;
};

/// `array[index] += amount`, or one of its other spellings, as a statement of its own.
struct Addition {
  Stmt **place;
  ArraySubscriptExpr *target;
  Expr *amount; ///< Null for 1.
  bool subtracts;
};

std::optional<Element> elementOf(QualType type, const ASTContext &context) {
  const uint64_t bits = context.getTypeSize(type);
  if (!isa<BuiltinType>(type.getCanonicalType()) || type.isVolatileQualified() ||
      (bits != 32 && bits != 64))
    return std::nullopt;
  if (type->isIntegerType())
    return bits == 32 ? Element::Int32 : Element::Int64;
  return bits == 32 ? Element::Float : Element::Double;
}

std::optional<Section> readSection(Expr *item, const mapping::Builder &build) {
  const ASTContext &context = build.context;
  auto *written = dyn_cast<ArraySectionExpr>(item->IgnoreParens());
  VarDecl *array = namedVariable(written != nullptr ? written->getBase()->IgnoreImpCasts() : item);
  if (array == nullptr || isa<OMPCapturedExprDecl>(array))
    return std::nullopt;
  const QualType whole = array->getType().getNonReferenceType();
  const ConstantArrayType *fixed = context.getAsConstantArrayType(whole);
  Expr *count = written != nullptr ? written->getLength()
                : fixed != nullptr ? build.integer(fixed->getSExtSize())
                                   : nullptr;
  Expr *first = written != nullptr && written->getLowerBound() != nullptr
                    ? written->getLowerBound()
                    : build.integer(int64_t{0});
  if (count == nullptr || count->HasSideEffects(context) || first->HasSideEffects(context))
    return std::nullopt;
  const QualType type = whole->isPointerType() ? whole->getPointeeType()
                                               : context.getAsArrayType(whole)->getElementType();
  const std::optional<Element> element = elementOf(type, context);
  // A fixed number of floating-point sums is promised to give the same bits each time.
  const std::optional<llvm::APSInt> length = count->getIntegerConstantExpr(context);
  if (!element || (length && (*length < shortestFixedLength || !type->isIntegerType())))
    return std::nullopt;
  return Section{array, type, *element, first, count};
}

class AdditionFinder {
public:
  explicit AdditionFinder(const Section &section) : section(section) {}

  /// False if the statement uses the array in any other way.
  bool search(Stmt *&place, bool isStatement) {
    if (std::optional<Addition> addition = isStatement ? read(place) : std::nullopt) {
      additions.push_back(*addition);
      return !mentionsArray(addition->target->getIdx()) && !mentionsArray(addition->amount);
    }
    // Those have captured the array for themselves.
    if (isa<Expr, OMPExecutableDirective>(place))
      return !mentionsArray(place);
    bool onlyAdds = true;
    forEachChild(*place, [&](Stmt *&child) { onlyAdds &= search(child, isBodyOf(*place, child)); });
    return onlyAdds;
  }

  SmallVector<Addition> additions;

private:
  static bool isBodyOf(Stmt &parent, const Stmt *child) {
    if (const auto *choice = dyn_cast<IfStmt>(&parent))
      return child == choice->getThen() || child == choice->getElse();
    if (const auto *loop = dyn_cast<ForStmt>(&parent))
      return child == loop->getBody();
    if (const auto *loop = dyn_cast<WhileStmt>(&parent))
      return child == loop->getBody();
    return isa<CompoundStmt, SwitchCase>(parent);
  }

  bool mentionsArray(Stmt *statement) const {
    return statement != nullptr && (namedVariable(statement) == section.array ||
                                    llvm::any_of(statement->children(), [this](Stmt *part) {
                                      return mentionsArray(part);
                                    }));
  }

  /// Equal for expressions that are written alike.
  llvm::FoldingSetNodeID profileOf(const Expr *expression) const {
    llvm::FoldingSetNodeID profile;
    expression->IgnoreParenImpCasts()->Profile(profile, section.array->getASTContext(),
                                               /*Canonical=*/true);
    return profile;
  }

  ArraySubscriptExpr *elementOfArray(Expr *place) const {
    auto *element = dyn_cast<ArraySubscriptExpr>(place->IgnoreParens());
    return element != nullptr &&
                   namedVariable(element->getBase()->IgnoreImpCasts()) == section.array
               ? element
               : nullptr;
  }

  std::optional<Addition> read(Stmt *&place) const {
    if (auto *step = dyn_cast<UnaryOperator>(place);
        step != nullptr && step->isIncrementDecrementOp())
      if (ArraySubscriptExpr *target = elementOfArray(step->getSubExpr()))
        return Addition{&place, target, nullptr, step->isDecrementOp()};
    auto *update = dyn_cast<BinaryOperator>(place);
    ArraySubscriptExpr *target = update != nullptr ? elementOfArray(update->getLHS()) : nullptr;
    if (target == nullptr)
      return std::nullopt;
    if (update->getOpcode() == BO_Assign) {
      update = dyn_cast<BinaryOperator>(update->getRHS()->IgnoreParenImpCasts());
      if (update == nullptr || !update->isAdditiveOp() ||
          target->getIdx()->HasSideEffects(section.array->getASTContext()) ||
          profileOf(target) != profileOf(update->getLHS()))
        return std::nullopt;
    } else if (update->getOpcode() != BO_AddAssign && update->getOpcode() != BO_SubAssign) {
      return std::nullopt;
    }
    // An integer that a fraction is added to is rounded each time.
    if (section.type->isIntegerType() ? !update->getRHS()->getType()->isIntegerType()
                                      : !update->getRHS()->getType()->isRealType())
      return std::nullopt;
    return Addition{&place, target, update->getRHS(),
                    update->getOpcode() == BO_Sub || update->getOpcode() == BO_SubAssign};
  }

  const Section &section;
};

void replace(Sema &sema, const mapping::Builder &build, const Section &section,
             const Addition &addition) {
  ASTContext &context = sema.Context;
  const auto convert = [&](Expr *value, QualType type) {
    return sema.PerformImplicitConversion(value, type, AssignmentAction::Converting).get();
  };
  const bool isInteger = section.type->isIntegerType();
  const QualType bits =
      context.getIntTypeForBitwidth(context.getTypeSize(section.type), /*Signed=*/0);
  Expr *amount = convert(addition.amount != nullptr ? addition.amount : build.integer(1),
                         isInteger ? bits : section.type.getUnqualifiedType());
  if (addition.subtracts)
    amount = sema.CreateBuiltinUnaryOp(build.location, UO_Minus, amount).get();
  if (!isInteger)
    amount = sema.BuildBuiltinBitCastExpr(build.location, context.getTrivialTypeSourceInfo(bits),
                                          amount, build.location)
                 .get();
  *addition.place = build.call(
      "__omp_spirv_add_to_section", context.VoidTy,
      {convert(build.integer(static_cast<int64_t>(section.element)), context.IntTy),
       addition.target->getBase(), build.integer(section.first), build.integer(section.count),
       build.integer(addition.target->getIdx()), build.integer(amount)});
}

bool rewriteLoop(const Directive &directive, const mapping::Builder &build,
                 const Section &section) {
  AdditionFinder finder(section);
  bool onlyAdds = true;
  forEachChild(*directive.node.getInnermostCapturedStmt(),
               [&](Stmt *&loop) { onlyAdds = finder.search(loop, /*isStatement=*/false); });
  if (onlyAdds)
    for (const Addition &addition : finder.additions)
      replace(directive.sema, build, section, addition);
  return onlyAdds;
}

/// The clause with only the items that `stays` holds for.
OMPClause *keepItems(ASTContext &context, OMPReductionClause &clause, ArrayRef<bool> stays) {
  const auto kept = [stays](auto range) {
    SmallVector<std::remove_cvref_t<decltype(*range.begin())>> items;
    for (const auto [item, isKept] : llvm::zip(range, stays))
      if (isKept)
        items.push_back(item);
    return items;
  };
  return OMPReductionClause::Create(
      context, clause.getBeginLoc(), clause.getLParenLoc(), {}, {}, clause.getEndLoc(),
      clause.getModifier(), kept(clause.varlist()), clause.getQualifierLoc(), clause.getNameInfo(),
      kept(clause.privates()), kept(clause.lhs_exprs()), kept(clause.rhs_exprs()),
      kept(clause.reduction_ops()), {}, {}, {}, clause.getPreInitStmt(), clause.getPostUpdateExpr(),
      kept(clause.private_var_reduction_flags()), clause.getOriginalSharingModifier());
}

} // namespace

void addToSections(const Directive &directive) {
  ASTContext &context = directive.sema.Context;
  OMPExecutableDirective &node = directive.node;
  const OpenMPDirectiveKind kind = node.getDirectiveKind();
  const bool sharesLoop = isOpenMPParallelDirective(kind) && isOpenMPWorksharingDirective(kind);
  if (!context.getTargetInfo().getTriple().isSPIRV() || !isa<OMPLoopDirective>(node) ||
      !(sharesLoop || isOpenMPTeamsDirective(kind)) || !node.hasClausesOfKind<OMPReductionClause>())
    return;
  const mapping::Builder build(context, node.getBeginLoc());
  const QuietSema quiet(directive.sema);
  SmallVector<OMPClause *> clauses;
  for (OMPClause *each : node.clauses()) {
    auto *clause = dyn_cast<OMPReductionClause>(each);
    if (clause == nullptr ||
        clause->getNameInfo().getName().getCXXOverloadedOperator() != OO_Plus ||
        clause->getModifier() == OMPC_REDUCTION_inscan ||
        clause->getModifier() == OMPC_REDUCTION_task) {
      clauses.push_back(each);
      continue;
    }
    SmallVector<bool> stays;
    for (Expr *item : clause->varlist()) {
      const std::optional<Section> section = readSection(item, build);
      stays.push_back(!section || !rewriteLoop(directive, build, *section));
    }
    if (llvm::is_contained(stays, true))
      clauses.push_back(llvm::is_contained(stays, false) ? keepItems(context, *clause, stays)
                                                         : each);
  }
  setClauses(context, node, clauses);
}

} // namespace ompspirv
