#include "mapping/Builder.h"

using namespace clang;

namespace ompspirv::mapping {

Expr *Builder::convert(Expr *expression, QualType type, CastKind kind) const {
  return ImplicitCastExpr::Create(context, type, kind, expression, nullptr, VK_PRValue, {});
}

Expr *Builder::binary(Expr *left, BinaryOperatorKind operation, Expr *right, QualType type) const {
  return BinaryOperator::Create(context, left, right, operation, type, VK_PRValue, OK_Ordinary,
                                location, {});
}

Expr *Builder::value(Expr *expression) const {
  const QualType type = expression->getType();
  if (type->isArrayType())
    return convert(expression, context.getArrayDecayedType(type), CK_ArrayToPointerDecay);
  return expression->isGLValue() ? convert(expression, type.getUnqualifiedType(), CK_LValueToRValue)
                                 : expression;
}

Expr *Builder::integer(Expr *expression) const {
  return convert(value(expression), integerType(), CK_IntegralCast);
}

Expr *Builder::integer(int64_t number) const {
  return IntegerLiteral::Create(context, llvm::APInt(64, number, true), integerType(), location);
}

Expr *Builder::arithmetic(Expr *left, BinaryOperatorKind operation, Expr *right) const {
  return binary(integer(left), operation, integer(right), integerType());
}

Expr *Builder::distance(Expr *from, Expr *to) const {
  if (!from->getType()->isPointerType())
    return arithmetic(to, BO_Sub, from);
  return binary(value(to), BO_Sub, value(from), context.getPointerDiffType());
}

Expr *Builder::sizeOf(QualType type) const {
  return integer(new (context) UnaryExprOrTypeTraitExpr(
      UETT_SizeOf, context.getTrivialTypeSourceInfo(type, location), context.getSizeType(),
      location, location));
}

Expr *Builder::null() const { return new (context) ImplicitValueInitExpr(addressType()); }

Expr *Builder::address(Expr *pointer) const {
  return convert(value(pointer), addressType(), CK_BitCast);
}

Expr *Builder::addressOf(Expr *object) const {
  return address(UnaryOperator::Create(context, object, UO_AddrOf,
                                       context.getPointerType(object->getType()), VK_PRValue,
                                       OK_Ordinary, location, false, {}));
}

Expr *Builder::element(Expr *array, Expr *index) const {
  Expr *pointer = value(array);
  return new (context)
      ArraySubscriptExpr(pointer, integer(index), pointer->getType()->getPointeeType(), VK_LValue,
                         OK_Ordinary, location);
}

QualType Builder::bytesType(uint64_t size) const {
  return context.getConstantArrayType(context.CharTy, llvm::APInt(64, size), nullptr,
                                      ArraySizeModifier::Normal, 0);
}

Expr *Builder::bytesAt(Expr *address, int64_t size, Expr *shownAs) const {
  const QualType type = bytesType(size);
  Expr *bytes =
      UnaryOperator::Create(context, convert(address, context.getPointerType(type), CK_BitCast),
                            UO_Deref, type, VK_LValue, OK_Ordinary, location, false, {});
  return shownAs != nullptr ? PseudoObjectExpr::Create(context, shownAs, bytes, 0) : bytes;
}

VarDecl *Builder::variable(QualType type, const IdentifierInfo *name) const {
  auto *function = CapturedDecl::Create(context, context.getTranslationUnitDecl(), 0);
  auto *variable = VarDecl::Create(context, function, location, location,
                                   name != nullptr ? name : &context.Idents.get(".omp.map"), type,
                                   nullptr, SC_Auto);
  variable->setImplicit();
  variable->setIsUsed();
  variable->addAttr(NoDebugAttr::CreateImplicit(context));
  variable->setInit(new (context) ImplicitValueInitExpr(type));
  return variable;
}

Expr *Builder::use(ValueDecl *declaration) const {
  return DeclRefExpr::Create(context, {}, {}, declaration, false, location,
                             declaration->getType().getNonReferenceType(), VK_LValue);
}

Stmt *Builder::declare(Decl *variable) const {
  return new (context) DeclStmt(DeclGroupRef(variable), location, location);
}

Expr *Builder::assign(VarDecl *variable, Expr *newValue) const {
  return binary(use(variable), BO_Assign, newValue, variable->getType());
}

Stmt *Builder::loop(VarDecl *counter, Expr *count, Stmt *body) const {
  Expr *condition =
      binary(integer(use(counter)), BO_LT, integer(count), context.getLogicalOperationType());
  Expr *step = UnaryOperator::Create(context, use(counter), UO_PostInc, counter->getType(),
                                     VK_PRValue, OK_Ordinary, location, false, {});
  return new (context) ForStmt(context, declare(counter), condition, nullptr, step, body, location,
                               location, location);
}

CompoundStmt *Builder::block(ArrayRef<Stmt *> statements) const {
  return CompoundStmt::Create(context, statements, {}, location, location);
}

Expr *Builder::after(ArrayRef<Stmt *> statements, Expr *result) const {
  SmallVector<Stmt *> all(statements);
  all.push_back(result);
  return new (context) StmtExpr(block(all), result->getType(), location, location, 0);
}

Expr *Builder::call(StringRef name, QualType result, ArrayRef<Expr *> arguments) const {
  SmallVector<QualType> types;
  for (const Expr *argument : arguments)
    types.push_back(argument->getType());
  const QualType type = context.getFunctionType(result, types, {});
  auto *function =
      FunctionDecl::Create(context, context.getTranslationUnitDecl(), location, location,
                           &context.Idents.get(name), type, nullptr, SC_Extern);
  SmallVector<ParmVarDecl *> parameters;
  for (const QualType parameter : types)
    parameters.push_back(ParmVarDecl::Create(context, function, location, location, nullptr,
                                             parameter, nullptr, SC_None, nullptr));
  function->setParams(parameters);
  function->addAttr(AsmLabelAttr::CreateImplicit(context, name));
  function->addAttr(NoThrowAttr::CreateImplicit(context));
  function->addAttr(NoDebugAttr::CreateImplicit(context));
  function->addAttr(VisibilityAttr::CreateImplicit(context, VisibilityAttr::Default));
  return call(*function, arguments);
}

Expr *Builder::call(FunctionDecl &function, ArrayRef<Expr *> arguments) const {
  Expr *callee = convert(use(&function), context.getPointerType(function.getType()),
                         CK_FunctionToPointerDecay);
  return CallExpr::Create(context, callee, arguments, function.getReturnType(), VK_PRValue,
                          location, {});
}

} // namespace ompspirv::mapping
