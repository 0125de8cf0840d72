// When an initialiser leaves gaps, clang replaces the variable by one of another LLVM type. Its
// list of declare-target variables follows the change only if something uses the old variable, and
// otherwise the host's compile ends with "the address is invalid". This supplies a use.
#include "Declarations.h"
#include "Repairs.h"

using namespace clang;

namespace ompspirv {
namespace {

/// A private pointer to the variable, which the optimiser drops again.
VarDecl *createUse(VarDecl &variable, unsigned number) {
  ASTContext &context = variable.getASTContext();
  const SourceLocation where = variable.getLocation();
  const QualType type = context.getPointerType(variable.getType());
  VarDecl *use = VarDecl::Create(context, context.getTranslationUnitDecl(), where, where,
                                 &context.Idents.get("__omp_spirv_use" + std::to_string(number)),
                                 type, nullptr, SC_Static);
  auto *name =
      new (context) DeclRefExpr(context, &variable, false, variable.getType(), VK_LValue, where);
  use->setInit(UnaryOperator::Create(context, name, UO_AddrOf, type, VK_PRValue, OK_Ordinary, where,
                                     false, {}));
  use->setImplicit();
  use->addAttr(NoDebugAttr::CreateImplicit(context));
  // Clang puts off every global but one that a directive of its own names, which has this level.
  constexpr unsigned namedByDirective = -1U;
  use->addAttr(OMPDeclareTargetDeclAttr::CreateImplicit(context, OMPDeclareTargetDeclAttr::MT_To,
                                                        OMPDeclareTargetDeclAttr::DT_Host, nullptr,
                                                        false, namedByDirective));
  return use;
}

} // namespace

Repair keepPaddedGlobals(CompilerInstance &compiler) {
  if (compiler.getLangOpts().OpenMPIsTargetDevice)
    return nullptr;
  return forEachGlobalAtEnd([&compiler, count = 0U](VarDecl &variable) mutable {
    if (variable.hasInit() && !variable.getType()->isReferenceType() &&
        variable.getTLSKind() == VarDecl::TLS_None &&
        OMPDeclareTargetDeclAttr::getDeviceType(&variable) == OMPDeclareTargetDeclAttr::DT_Any)
      compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(createUse(variable, count++)));
  });
}

} // namespace ompspirv
