// Repairs the list items of each target directive. They exist only in the host's code, and no
// repair here changes what a region captures, so the devices' side needs none.
#include "Repairs.h"
#include "mapping/Layouts.h"
#include "mapping/NestedMappers.h"
#include "mapping/Paths.h"
#include "mapping/Steps.h"

using namespace clang;

namespace ompspirv {
namespace mapping {
namespace {

class MappingRepair final : public ASTConsumer, DynamicRecursiveASTVisitor {
public:
  explicit MappingRepair(CompilerInstance &compiler) : compiler(compiler) {}

private:
  bool HandleTopLevelDecl(DeclGroupRef declarations) override {
    if (!compiler.getDiagnostics().hasErrorOccurred())
      for (Decl *declaration : declarations)
        TraverseDecl(declaration);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    HandleTopLevelDecl(DeclGroupRef(variable));
  }

  void HandleTagDeclDefinition(TagDecl *type) override {
    if (isa<ClassTemplateSpecializationDecl>(type) && !type->isDependentContext() &&
        !compiler.getDiagnostics().hasErrorOccurred())
      for (Decl *member : type->decls())
        if (isa<OMPDeclareMapperDecl>(member))
          TraverseDecl(member);
  }

  void HandleTranslationUnit(ASTContext & /*context*/) override {
    if (!compiler.getDiagnostics().hasErrorOccurred())
      layouts.define(compiler);
  }

  // Each instance of a template arrives by itself.
  bool TraverseDecl(Decl *declaration) override {
    return declaration == nullptr || declaration->isTemplated() ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool TraverseLambdaExpr(LambdaExpr *lambda) override {
    return lambda->isGenericLambda() || DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
  }
  bool TraverseTypeLoc(TypeLoc /*type*/, bool /*qualifier*/) override { return true; }

  bool TraverseCompoundStmt(CompoundStmt *block) override {
    const size_t outerMappers = mappers.visible.size();
    DynamicRecursiveASTVisitor::TraverseCompoundStmt(block);
    mappers.visible.resize(outerMappers);
    return true;
  }

  bool VisitOMPDeclareMapperDecl(OMPDeclareMapperDecl *mapper) override {
    if (repaired.insert(mapper).second) {
      const Builder build(compiler.getASTContext(), mapper->getLocation());
      ListItems items(mapper->clauses());
      mappers.apply(build, false, items);
      listPiecesInMapper(build, compiler, *mapper, items);
      items.writeTo(*mapper, build.context);
    }
    if (mapper->getLocation().isValid() && mapper->getName() == "default")
      mappers.visible.push_back(mapper);
    return true;
  }

  bool dataTraverseStmtPost(Stmt *statement) override {
    auto *directive = dyn_cast<OMPExecutableDirective>(statement);
    if (directive != nullptr &&
        (isOpenMPTargetExecutionDirective(directive->getDirectiveKind()) ||
         isOpenMPTargetDataManagementDirective(directive->getDirectiveKind())) &&
        repaired.insert(directive).second)
      repair(*directive);
    return true;
  }

  void repair(OMPExecutableDirective &directive) {
    const Builder build(compiler.getASTContext(), directive.getBeginLoc());
    const OpenMPDirectiveKind kind = directive.getDirectiveKind();
    const bool isRegion = isOpenMPTargetExecutionDirective(kind);
    for (OMPClause *clause : directive.clauses())
      if (auto *device = dyn_cast<OMPDeviceClause>(clause))
        tellHostFromDefault(build, *device);
      else if (auto *addresses = dyn_cast<OMPUseDeviceAddrClause>(clause))
        lookUpMembersAlone(build, *addresses);

    ListItems items(directive.clauses());
    mappers.apply(build, isRegion, items);
    notePointersOnPaths(build, kind, items);
    listPieces(build, kind, items);
    if (isRegion) {
      separateMembers(build, items);
      mapPointersTakenByAddress(directive, items);
      copyFirstprivatesEarly(build, directive, items);
      layouts.add(build, directive, items);
    }
    if (kind == llvm::omp::OMPD_target_data)
      allowBranches(build, items);
    items.writeTo(directive, build.context);
  }

  CompilerInstance &compiler;
  llvm::DenseSet<const void *> repaired;
  NestedMappers mappers;
  LayoutNotes layouts;
};

} // namespace
} // namespace mapping

Repair repairMapping(CompilerInstance &compiler) {
  const LangOptions &options = compiler.getLangOpts();
  if (options.OpenMPIsTargetDevice || options.OMPTargetTriples.empty())
    return nullptr;
  return std::make_unique<mapping::MappingRepair>(compiler);
}

} // namespace ompspirv
