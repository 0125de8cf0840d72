#include "Declarations.h"

using namespace clang;

namespace ompspirv {
namespace {

class DeclarationWalker : public ASTConsumer {
  virtual void visit(Decl &declaration) = 0;

  void walk(Decl &declaration) {
    if (declaration.isInvalidDecl() || declaration.isTemplated())
      return;
    visit(declaration);
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(declaration))
      for (Decl *member : cast<DeclContext>(declaration).decls())
        walk(*member);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) final {
    for (Decl *declaration : group)
      walk(*declaration);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) final { walk(*variable); }
};

class EachDeclaration final : public DeclarationWalker {
public:
  explicit EachDeclaration(std::function<void(Decl &)> action) : action(std::move(action)) {}

private:
  void visit(Decl &declaration) override { action(declaration); }

  std::function<void(Decl &)> action;
};

class EachGlobal final : public DeclarationWalker {
public:
  explicit EachGlobal(std::function<void(VarDecl &)> action) : action(std::move(action)) {}

private:
  void visit(Decl &declaration) override {
    if (auto *variable = dyn_cast<VarDecl>(&declaration))
      globals.insert(variable);
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (!context.getDiagnostics().hasErrorOccurred())
      for (VarDecl *variable : globals.takeVector())
        action(*variable);
  }

  std::function<void(VarDecl &)> action;
  llvm::SetVector<VarDecl *> globals;
};

} // namespace

std::unique_ptr<ASTConsumer> forEachDeclaration(std::function<void(Decl &)> visit) {
  return std::make_unique<EachDeclaration>(std::move(visit));
}

std::unique_ptr<ASTConsumer> forEachGlobalAtEnd(std::function<void(VarDecl &)> visit) {
  return std::make_unique<EachGlobal>(std::move(visit));
}

} // namespace ompspirv
