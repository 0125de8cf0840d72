#pragma once

#include "Clang.h"
#include "omp-spirv/MapNotes.h"

namespace ompspirv::mapping {

/// Makes expressions and statements for the code generator. They bypass Sema, which has left the
/// scope that they belong to. Integers are 64 bits wide, and addresses are `char *`.
class Builder {
public:
  Builder(clang::ASTContext &context, clang::SourceLocation location)
      : context(context), location(location) {}

  /// Loads an lvalue, or lets an array decay.
  clang::Expr *value(clang::Expr *expression) const;
  clang::Expr *integer(clang::Expr *expression) const;
  [[nodiscard]] clang::Expr *integer(int64_t number) const;
  [[nodiscard]] clang::Expr *integer(Note note) const {
    return integer(static_cast<int64_t>(note));
  }
  clang::Expr *arithmetic(clang::Expr *left, clang::BinaryOperatorKind operation,
                          clang::Expr *right) const;
  /// Between two integers, or in elements between two pointers.
  clang::Expr *distance(clang::Expr *from, clang::Expr *to) const;
  [[nodiscard]] clang::Expr *sizeOf(clang::QualType type) const;

  [[nodiscard]] clang::Expr *null() const;
  clang::Expr *address(clang::Expr *pointer) const;
  clang::Expr *addressOf(clang::Expr *object) const;
  clang::Expr *element(clang::Expr *array, clang::Expr *index) const;
  /// An lvalue of `size` bytes. Messages show it as `shownAs`, if that is given.
  clang::Expr *bytesAt(clang::Expr *address, int64_t size, clang::Expr *shownAs = nullptr) const;

  /// Without an initial value it starts as zero.
  [[nodiscard]] clang::VarDecl *variable(clang::QualType type,
                                         const clang::IdentifierInfo *name = nullptr) const;
  clang::Expr *use(clang::ValueDecl *declaration) const;
  clang::Stmt *declare(clang::Decl *variable) const;
  clang::Expr *assign(clang::VarDecl *variable, clang::Expr *newValue) const;
  /// Runs `body` with the counter at 0, 1 and so on, below `count`.
  clang::Stmt *loop(clang::VarDecl *counter, clang::Expr *count, clang::Stmt *body) const;
  [[nodiscard]] clang::CompoundStmt *block(llvm::ArrayRef<clang::Stmt *> statements) const;
  clang::Expr *after(llvm::ArrayRef<clang::Stmt *> statements, clang::Expr *result) const;
  /// Calls a function of the host runtime, whose parameters have the arguments' types.
  [[nodiscard]] clang::Expr *call(llvm::StringRef name, clang::QualType result,
                                  llvm::ArrayRef<clang::Expr *> arguments) const;
  [[nodiscard]] clang::Expr *call(clang::FunctionDecl &function,
                                  llvm::ArrayRef<clang::Expr *> arguments) const;

  [[nodiscard]] clang::QualType integerType() const { return context.LongLongTy; }
  [[nodiscard]] clang::QualType addressType() const {
    return context.getPointerType(context.CharTy);
  }
  [[nodiscard]] clang::QualType bytesType(uint64_t size) const;

  clang::ASTContext &context;
  clang::SourceLocation location;

private:
  clang::Expr *convert(clang::Expr *expression, clang::QualType type, clang::CastKind kind) const;
  clang::Expr *binary(clang::Expr *left, clang::BinaryOperatorKind operation, clang::Expr *right,
                      clang::QualType type) const;
};

} // namespace ompspirv::mapping
