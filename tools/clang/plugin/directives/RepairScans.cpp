// Clang scans a worksharing loop in two passes: the first stores each iteration's contribution in a
// buffer, and the second reads the running totals from it. The last total goes to the variable.
// But it forgets the variable's initial value; it runs off the buffer
// if the loop has fewer than two iterations; and under a separate `parallel` each thread has its
// own buffer.
#include "Clauses.h"
#include "directives/Directives.h"
#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv {
namespace {

struct ProtectedSetters : OMPLoopDirective {
  static constexpr auto setCount = &ProtectedSetters::setNumIterations;
};

class ScanRepairer {
public:
  ScanRepairer(const Directive &directive, ArrayRef<OMPReductionClause *> clauses)
      : directive(directive), sema(directive.sema), context(sema.Context), quiet(sema),
        loop(cast<OMPLoopDirective>(directive.node)), where(loop.getBeginLoc()), clauses(clauses) {}

  /// Starts the first iteration from the variable's value instead of the operator's identity.
  void seed(Stmt &parent) {
    forEachChild(parent, [this](Stmt *&child) {
      auto *block = dyn_cast<CompoundStmt>(child);
      if (block != nullptr && llvm::any_of(block->body(), llvm::IsaPred<OMPScanDirective>))
        child = withSeeds(block);
      else if (!isa<OMPExecutableDirective>(child))
        seed(*child);
    });
  }

  CompoundStmt *withSeeds(const CompoundStmt *block) {
    SmallVector<Stmt *> statements{copyInitialValues()};
    for (Stmt *statement : block->body()) {
      statements.push_back(statement);
      // Here the contribution comes after the directive, and the total is read before it.
      if (auto *scan = dyn_cast<OMPScanDirective>(statement);
          scan != nullptr && scan->hasClausesOfKind<OMPExclusiveClause>())
        statements.push_back(copyInitialValues());
    }
    return CompoundStmt::Create(context, statements, block->getStoredFPFeaturesOrDefault(),
                                block->getLBracLoc(), block->getRBracLoc());
  }

  /// Makes the whole loop one chunk, and declares the flag that tells which thread ran it.
  void runOnOneThread(Stmt *&place) {
    SmallVector<OMPClause *> all(loop.clauses());
    all.push_back(new (context) OMPScheduleClause(
        where, where, where, where, where, OMPC_SCHEDULE_static, loop.getNumIterations(), nullptr,
        OMPC_SCHEDULE_MODIFIER_monotonic, where, OMPC_SCHEDULE_MODIFIER_unknown, {}));
    setClauses(context, loop, all);
    flag = VarDecl::Create(context, namedVariable(loop.getIterationVariable())->getDeclContext(),
                           where, where, &context.Idents.get(".scans"), context.IntTy, nullptr,
                           SC_None);
    flag->setImplicit();
    flag->setInit(number(0));
    place = build.block({build.declare(flag), place});
  }

  /// Gives the buffer spare rows at its end. Clang takes the result from the last row, with the
  /// expression that it uses for every other copy, so that one must skip them.
  void padBuffer() {
    constexpr int spareRows = 2;
    (loop.*ProtectedSetters::setCount)(apply(
        choose(loop.getPreCond(), loop.getNumIterations(), number(0)), BO_Add, number(spareRows)));
    for (OMPReductionClause *clause : clauses)
      for (auto [copy, to, from, buffer, row] :
           llvm::zip(clause->copy_ops(), clause->lhs_exprs(), clause->rhs_exprs(),
                     clause->copy_array_temps(), clause->copy_array_elems())) {
        Expr *index = cast<ArraySubscriptExpr>(row)->getIdx();
        Expr *rows = apply(sizeOf(buffer), BO_Div, sizeOf(row));
        Expr *isResult = apply(apply(index, BO_Add, number(1)), BO_EQ, rows);
        Expr *skipped = apply(apply(sizeOf(row), BO_Div, sizeOf(from)), BO_Mul, number(spareRows));
        Expr *source = apply(address(from), BO_Sub, choose(isResult, skipped, number(0)));
        Expr *isFilled = apply(rows, BO_NE, number(spareRows));
        if (flag != nullptr)
          isFilled = apply(isFilled, BO_LAnd, referTo(*flag, where));
        Expr *value = sema.CreateBuiltinUnaryOp(where, UO_Deref, source).get();
        copy = choose(isFilled, discard(apply(to, BO_Assign, value)), discard(number(0)));
      }
  }

  /// Clang combines two arrays in the buffer element by element, but steps through one of them by
  /// whole arrays. So `buffer[i]` becomes `((T *)&buffer[i] - i)[i]`, which has the element's type.
  void addressElements() {
    for (OMPReductionClause *clause : clauses)
      for (Expr *&row : clause->copy_array_elems()) {
        if (!row->getType()->isArrayType())
          continue;
        Expr *index = cast<ArraySubscriptExpr>(row)->getIdx();
        const QualType element = context.getBaseElementType(row->getType());
        Expr *first =
            sema.ImpCastExprToType(address(row), context.getPointerType(element), CK_BitCast).get();
        row = new (context) ArraySubscriptExpr(apply(first, BO_Sub, index), index, element,
                                               VK_LValue, OK_Ordinary, where);
      }
  }

private:
  /// In the loop's body, a clause's left operand is the variable and its right one the private
  /// copy.
  Stmt *copyInitialValues() {
    SmallVector<Stmt *> copies;
    for (OMPReductionClause *clause : clauses)
      for (auto [original, own, whole] :
           llvm::zip(clause->lhs_exprs(), clause->rhs_exprs(), clause->privates()))
        copies.push_back(whole->getType()->isArrayType() ? copyArray(own, original, whole)
                                                         : apply(own, BO_Assign, original));
    if (flag != nullptr)
      copies.push_back(apply(referTo(*flag, where), BO_Assign, number(1)));
    Expr *isFirst = apply(loop.getIterationVariable(), BO_EQ, number(0));
    return IfStmt::Create(context, where, IfStatementKind::Ordinary, nullptr, nullptr, isFirst,
                          where, where, build.block(copies));
  }

  Expr *copyArray(Expr *to, Expr *from, Expr *whole) {
    if (!to->getType().isTriviallyCopyableType(context))
      refuse(directive, "cannot scan an array of a class that is not trivially copyable; scan one "
                        "element at a time, or use `omp simd`");
    std::array<Expr *, 3> arguments{address(to), address(from), sizeOf(whole)};
    // The built-in is looked up from the file's scope, which is gone once templates are
    // instantiated.
    auto *copy = cast<FunctionDecl>(sema.CreateBuiltin(
        &context.Idents.get("__builtin_memcpy"), memcpyType(), Builtin::BI__builtin_memcpy, where));
    auto *name =
        new (context) DeclRefExpr(context, copy, false, context.BuiltinFnTy, VK_PRValue, where);
    return sema.BuildCallExpr(nullptr, name, where, arguments, where).get();
  }

  QualType memcpyType() {
    ASTContext::GetBuiltinTypeError error{};
    return context.GetBuiltinType(Builtin::BI__builtin_memcpy, error);
  }

  Expr *address(Expr *object) {
    return UnaryOperator::Create(context, object, UO_AddrOf,
                                 context.getPointerType(object->getType()), VK_PRValue, OK_Ordinary,
                                 where, false, {});
  }
  Expr *sizeOf(const Expr *object) {
    return new (context)
        UnaryExprOrTypeTraitExpr(UETT_SizeOf, context.getTrivialTypeSourceInfo(object->getType()),
                                 context.getSizeType(), where, where);
  }
  Expr *number(int value) { return sema.ActOnIntegerConstant(where, value).get(); }
  Expr *apply(Expr *left, BinaryOperatorKind operation, Expr *right) {
    return sema.MaybeCreateExprWithCleanups(sema.BuildBinOp(nullptr, where, operation, left, right))
        .get();
  }
  Expr *choose(Expr *condition, Expr *yes, Expr *no) {
    return sema.ActOnConditionalOp(where, where, condition, yes, no).get();
  }
  Expr *discard(Expr *value) {
    return ImplicitCastExpr::Create(context, context.VoidTy, CK_ToVoid, value, nullptr, VK_PRValue,
                                    {});
  }

  const Directive &directive;
  Sema &sema;
  ASTContext &context;
  QuietSema quiet;
  OMPLoopDirective &loop;
  SourceLocation where;
  mapping::Builder build{context, where};
  ArrayRef<OMPReductionClause *> clauses;
  VarDecl *flag = nullptr;
};

} // namespace

void repairScans(const Directive &directive) {
  const OpenMPDirectiveKind kind = directive.node.getDirectiveKind();
  SmallVector<OMPReductionClause *> clauses;
  for (OMPClause *each : directive.node.clauses())
    if (auto *clause = dyn_cast<OMPReductionClause>(each);
        clause != nullptr && clause->getModifier() == OMPC_REDUCTION_inscan)
      clauses.push_back(clause);
  if (clauses.empty() || !isOpenMPWorksharingDirective(kind))
    return;
  ScanRepairer repairer(directive, clauses);
  if (!isOpenMPParallelDirective(kind))
    repairer.runOnOneThread(directive.place);
  repairer.seed(directive.node);
  repairer.padBuffer();
  repairer.addressElements();
}

} // namespace ompspirv
