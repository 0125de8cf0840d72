#include "directives/LoopBody.h"

#include "directives/Directives.h"

#include <clang/Basic/Builtins.h>

using namespace clang;

namespace ompspirv {
namespace {

bool isMaths(const FunctionDecl &function) {
  const Builtin::Context &builtins = function.getASTContext().BuiltinInfo;
  const unsigned id = function.getBuiltinID();
  return id != 0 && (builtins.isConst(id) || builtins.isConstWithoutErrnoAndExceptions(id) ||
                     builtins.isConstWithoutExceptions(id));
}

class BodyReader final : public DynamicRecursiveASTVisitor {
public:
  BodyReader(OMPLoopDirective &loop, LoopBody &found)
      : found(found),
        counter(loop.getLoopsNumber() == 1 ? namedVariable(loop.counters().front()) : nullptr) {
    ShouldVisitImplicitCode = true;
    for (OMPClause *clause : loop.clauses())
      if (isa<OMPReductionClause>(clause))
        for (Stmt *item : clause->children())
          own.insert(namedVariable(item));
    TraverseStmt(loop.getBody());
    if (llvm::any_of(written,
                     [this](const VarDecl *array) { return usedElsewhere.contains(array); }))
      found.keepsIterationsApart = false;
  }

private:
  /// The array of `array[counter]`; else null.
  const VarDecl *arrayOfOwnElement(Expr *place) const {
    auto *element = dyn_cast<ArraySubscriptExpr>(place->IgnoreParens());
    return element != nullptr && counter != nullptr &&
                   namedVariable(element->getIdx()->IgnoreImpCasts()) == counter
               ? namedVariable(element->getBase()->IgnoreImpCasts())
               : nullptr;
  }

  void noteWrite(Expr *place) {
    const VarDecl *variable = namedVariable(place);
    if (const VarDecl *array = arrayOfOwnElement(place); array != nullptr && !own.contains(array))
      written.insert(array);
    else if (variable == nullptr || !own.contains(variable) ||
             variable->getType()->isReferenceType())
      found.keepsIterationsApart = false;
  }

  void readCallee(FunctionDecl *function) {
    if (function != nullptr && (isMaths(*function) || function->isTrivial()))
      return;
    if (function == nullptr || !function->hasBody() || function->isVirtualAsWritten())
      found.mayWaitOrAsk = true;
    else if (callees.insert(function).second)
      TraverseDecl(function->getDefinition());
  }

  bool TraverseArraySubscriptExpr(ArraySubscriptExpr *element) override {
    return (arrayOfOwnElement(element) != nullptr && !element->getType().isVolatileQualified()) ||
           DynamicRecursiveASTVisitor::TraverseArraySubscriptExpr(element);
  }
  bool VisitDeclRefExpr(DeclRefExpr *name) override {
    usedElsewhere.insert(namedVariable(name));
    return true;
  }
  bool VisitVarDecl(VarDecl *variable) override {
    if (variable->hasLocalStorage())
      own.insert(variable->getCanonicalDecl());
    return true;
  }
  bool VisitExpr(Expr *expression) override {
    const QualType type = expression->getType();
    found.mayWaitOrAsk |= isa<AtomicExpr>(expression) ||
                          (!type.isNull() && (type.isVolatileQualified() || type->isAtomicType()));
    return true;
  }
  bool VisitBinaryOperator(BinaryOperator *operation) override {
    if (operation->isAssignmentOp())
      noteWrite(operation->getLHS());
    return true;
  }
  bool VisitUnaryOperator(UnaryOperator *operation) override {
    if (operation->isIncrementDecrementOp())
      noteWrite(operation->getSubExpr());
    // An element's address leads to its neighbours.
    found.keepsIterationsApart &= operation->getOpcode() != UO_AddrOf;
    return true;
  }
  bool VisitCallExpr(CallExpr *call) override {
    if (auto *assignment = dyn_cast<CXXOperatorCallExpr>(call);
        assignment != nullptr && assignment->isAssignmentOp())
      noteWrite(assignment->getArg(0));
    readCallee(call->getDirectCallee());
    return true;
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *construction) override {
    readCallee(construction->getConstructor());
    if (CXXDestructorDecl *destructor =
            construction->getConstructor()->getParent()->getDestructor())
      readCallee(destructor);
    return true;
  }
  bool VisitOMPExecutableDirective(OMPExecutableDirective *directive) override {
    const auto *atomic = dyn_cast<OMPAtomicDirective>(directive);
    const bool onlyUpdates =
        atomic != nullptr && atomic->getV() == nullptr && atomic->getR() == nullptr;
    found.mayWaitOrAsk |=
        !onlyUpdates && !isa<OMPSimdDirective, OMPGenericLoopDirective>(directive);
    return true;
  }

  LoopBody &found;
  const VarDecl *counter;
  llvm::DenseSet<const VarDecl *> own;
  llvm::DenseSet<const VarDecl *> written;
  llvm::DenseSet<const VarDecl *> usedElsewhere;
  llvm::DenseSet<const FunctionDecl *> callees;
};

} // namespace

LoopBody::LoopBody(OMPLoopDirective &loop) { const BodyReader reader(loop, *this); }

} // namespace ompspirv
