#include "mapping/Uses.h"

using namespace clang;

namespace ompspirv::mapping {
namespace {

/// The pointer that a value is computed from.
const Expr *sourceOf(const Expr *value) {
  value = value->IgnoreParenCasts();
  if (const auto *sum = dyn_cast<BinaryOperator>(value);
      sum != nullptr && sum->isAdditiveOp() && sum->getType()->isPointerType())
    return sourceOf(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
  if (const auto *step = dyn_cast<UnaryOperator>(value);
      step != nullptr && step->isIncrementDecrementOp())
    return sourceOf(step->getSubExpr());
  return value;
}

bool isOwnVariable(const Expr *object) {
  const auto *name = dyn_cast<DeclRefExpr>(object->IgnoreParens());
  const auto *variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable != nullptr && variable->hasLocalStorage() &&
         !variable->getType()->isReferenceType() && !name->refersToEnclosingVariableOrCapture();
}

/// It meets each expression before its operands, and notes what the one does with the others.
class Finder final : public DynamicRecursiveASTVisitor {
public:
  Uses run(Stmt *region) {
    ShouldVisitImplicitCode = true;
    TraverseStmt(region);
    while (!unvisited.empty()) {
      const FunctionDecl *function = unvisited.pop_back_val();
      if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
        for (const CXXCtorInitializer *initialiser : constructor->inits())
          TraverseStmt(initialiser->getInit());
      TraverseStmt(function->getBody());
    }
    return std::move(uses);
  }

private:
  // The bodies of local classes and lambdas count once they are called.
  bool TraverseDecl(Decl *declaration) override {
    return isa_and_nonnull<TagDecl>(declaration) ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool TraverseLambdaExpr(LambdaExpr *lambda) override {
    for (Expr *capture : lambda->capture_inits())
      TraverseStmt(capture);
    return true;
  }

  bool VisitCastExpr(CastExpr *cast) override {
    const CastKind kind = cast->getCastKind();
    if (kind == CK_PointerToBoolean || kind == CK_PointerToIntegral || kind == CK_ToVoid)
      inspected.insert(sourceOf(cast->getSubExpr()));
    if (kind == CK_LValueToRValue || (kind == CK_NoOp && cast->getType().isConstQualified()))
      noteRead(cast->getSubExpr());
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *operation) override {
    const Expr *left = operation->getLHS();
    const Expr *right = operation->getRHS();
    if (operation->getOpcode() == BO_Assign) {
      inspected.insert(sourceOf(left));
      if (!isOwnVariable(left))
        inspected.insert(sourceOf(right));
    } else if (operation->getType()->isPointerType()) {
      noteIndexed(operation->getType());
    } else if (left->getType()->isPointerType()) {
      inspected.insert(sourceOf(left));
      inspected.insert(sourceOf(right));
    }
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *operation) override {
    if (operation->getOpcode() == UO_Deref) {
      followed.insert(sourceOf(operation->getSubExpr()));
      notePointer(operation);
    } else if (operation->getOpcode() == UO_LNot) {
      inspected.insert(sourceOf(operation->getSubExpr()));
    } else if (operation->isIncrementDecrementOp()) {
      noteIndexed(operation->getType());
    }
    return true;
  }

  bool VisitArraySubscriptExpr(ArraySubscriptExpr *subscript) override {
    followed.insert(sourceOf(subscript->getBase()));
    noteIndexed(subscript->getBase()->getType());
    notePointer(subscript);
    return true;
  }

  bool VisitMemberExpr(MemberExpr *member) override {
    if (member->isArrow())
      followed.insert(sourceOf(member->getBase()));
    noteName(member, member->getMemberDecl());
    if (member->getMemberDecl()->getType()->isReferenceType())
      notePointer(member);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *name) override {
    noteName(name, name->getDecl());
    if (!isOwnVariable(name))
      notePointer(name);
    return true;
  }

  bool VisitCallExpr(CallExpr *call) override {
    // What `printf` shows with `%p`.
    if (const FunctionDecl *callee = call->getDirectCallee(); callee && callee->isVariadic())
      for (const Expr *argument : call->arguments())
        if (argument->getType()->isPointerType() &&
            !argument->getType()->getPointeeType()->isCharType())
          inspected.insert(sourceOf(argument));
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *construction) override {
    noteCalled(*construction->getConstructor());
    return true;
  }

  void noteRead(const Expr *object) {
    object = object->IgnoreParenImpCasts();
    read.insert(object);
    if (const auto *member = dyn_cast<MemberExpr>(object); member != nullptr && !member->isArrow())
      noteRead(member->getBase());
    else if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(object))
      noteRead(subscript->getBase());
  }

  void noteIndexed(QualType pointer) {
    if (pointer->isPointerType())
      uses.indexed.insert(keyOf(pointer->getPointeeType()));
  }

  void note(Use &use, const Expr *object) const {
    use.written |= !read.contains(object) && !object->getType().isConstQualified();
    use.dereferenced |= followed.contains(object);
    use.handedOn |= !inspected.contains(object);
  }

  void notePointer(const Expr *object) {
    if (object->getType()->isPointerType())
      note(uses.ofPointers[keyOf(object->getType())], object);
  }

  void noteName(const Expr *name, const ValueDecl *declaration) {
    if (const auto *function = dyn_cast<FunctionDecl>(declaration))
      noteCalled(*function);
    else
      note(uses.ofDeclarations[declaration->getCanonicalDecl()], name);
  }

  void noteCalled(const FunctionDecl &function) {
    if (function.isTrivial() || function.getBuiltinID() != 0)
      return;
    if (const FunctionDecl *definition = nullptr; function.hasBody(definition)) {
      if (called.insert(definition).second)
        unvisited.push_back(definition);
      return;
    }
    if (const auto *method = dyn_cast<CXXMethodDecl>(&function);
        method != nullptr && method->isImplicitObjectMemberFunction())
      notePassed(method->getThisType(), false);
    for (const ParmVarDecl *parameter : function.parameters())
      notePassed(parameter->getType(), false);
  }

  void notePassed(QualType type, bool mayChange) {
    if (type->isPointerOrReferenceType()) {
      notePassed(type->getPointeeType(), !type->getPointeeType().isConstQualified());
      return;
    }
    const RecordDecl *record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    if (record == nullptr || !record->isCompleteDefinition() ||
        !passed.insert({record, mayChange}).second)
      return;
    if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
      for (const CXXBaseSpecifier &base : derived->bases())
        notePassed(base.getType(), mayChange);
    for (const FieldDecl *field : record->fields()) {
      Use &use = uses.ofDeclarations[field];
      use.passed = true;
      use.written |= mayChange && !field->getType()->isPointerType();
      notePassed(field->getType(), mayChange);
    }
  }

  Uses uses;
  llvm::DenseSet<const FunctionDecl *> called;
  SmallVector<const FunctionDecl *> unvisited;
  llvm::DenseSet<std::pair<const RecordDecl *, unsigned>> passed;
  llvm::DenseSet<const Expr *> read;
  llvm::DenseSet<const Expr *> followed;
  /// Pointers that are only compared, printed, replaced or stored.
  llvm::DenseSet<const Expr *> inspected;
};

} // namespace

Uses Uses::in(Stmt *region) { return Finder().run(region); }

} // namespace ompspirv::mapping
