// Clang leaves a global constant out of device code unless it is under `declare target`, though a
// function may need its address, as `a <=> b` needs that of std::strong_ordering::equal. A constant
// is the same everywhere, so the device gets a copy of its own.
#include "Declarations.h"
#include "Repairs.h"

using namespace clang;

namespace ompspirv {
namespace {

bool mayCopy(const VarDecl &variable, unsigned depth = 0);

/// The address of a function would bring in code that was never meant for the device, and that of
/// a variable is not the host's.
bool isPlainData(const APValue &value, unsigned depth) {
  const auto all = [depth](unsigned count, auto part) {
    return llvm::all_of(llvm::seq(count), [&](unsigned i) { return isPlainData(part(i), depth); });
  };
  switch (value.getKind()) {
  case APValue::LValue: {
    const auto *target = value.getLValueBase().dyn_cast<const ValueDecl *>();
    return target == nullptr ||
           (isa<VarDecl>(target) && mayCopy(*cast<VarDecl>(target), depth + 1));
  }
  case APValue::MemberPointer:
    return !isa_and_nonnull<FunctionDecl>(value.getMemberPointerDecl());
  case APValue::Union:
    return isPlainData(value.getUnionValue(), depth);
  case APValue::Array:
    return all(value.getArrayInitializedElts(),
               [&](unsigned i) -> auto & { return value.getArrayInitializedElt(i); }) &&
           (!value.hasArrayFiller() || isPlainData(value.getArrayFiller(), depth));
  case APValue::Struct:
    return all(value.getStructNumBases(),
               [&](unsigned i) -> auto & { return value.getStructBase(i); }) &&
           all(value.getStructNumFields(),
               [&](unsigned i) -> auto & { return value.getStructField(i); });
  default:
    return true;
  }
}

bool mayCopy(const VarDecl &variable, unsigned depth) {
  // Constants can point at each other in a ring.
  constexpr unsigned longestChain = 4;
  const ASTContext &context = variable.getASTContext();
  const QualType element = context.getBaseElementType(variable.getType());
  const CXXRecordDecl *record = element->getAsCXXRecordDecl();
  const VarDecl *defined = nullptr;
  const Expr *initialiser = variable.getAnyInitializer(defined);
  if (depth > longestChain || initialiser == nullptr || !element.isConstQualified() ||
      element.isVolatileQualified() || variable.getTLSKind() != VarDecl::TLS_None ||
      (record != nullptr &&
       (record->hasMutableFields() || record->isDynamicClass() || !record->hasTrivialDestructor())))
    return false;
  if (const APValue *value = defined->evaluateValue())
    return isPlainData(*value, depth);
  return false;
}

/// Clang then looks for every declare-target variable in the host's memory.
bool requiresSharedMemory(const ASTContext &context) {
  for (const Decl *declaration : context.getTranslationUnitDecl()->decls())
    if (const auto *directive = dyn_cast<OMPRequiresDecl>(declaration))
      if (llvm::any_of(directive->clauselists(), llvm::IsaPred<OMPUnifiedSharedMemoryClause>))
        return true;
  return false;
}

} // namespace

Repair emitConstants(CompilerInstance &compiler) {
  if (!compiler.getTarget().getTriple().isSPIRV())
    return nullptr;
  // Only at the end: while it parses, clang must capture the same variables as it does for the
  // host.
  return forEachGlobalAtEnd([sharesMemory = std::optional<bool>()](VarDecl &variable) mutable {
    ASTContext &context = variable.getASTContext();
    if (!sharesMemory)
      sharesMemory = requiresSharedMemory(context);
    if (*sharesMemory || !variable.isUsed(false) ||
        variable.isThisDeclarationADefinition() != VarDecl::Definition ||
        OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(&variable) || !mayCopy(variable))
      return;
    variable.addAttr(OMPDeclareTargetDeclAttr::CreateImplicit(
        context, OMPDeclareTargetDeclAttr::MT_To, OMPDeclareTargetDeclAttr::DT_NoHost, nullptr,
        false, 0));
    // The linker would keep it for the host's sake, even if no kernel read it.
    if (context.GetGVALinkageForVariable(&variable) == GVA_StrongExternal) {
      variable.dropAttr<VisibilityAttr>();
      variable.addAttr(VisibilityAttr::CreateImplicit(context, VisibilityAttr::Hidden));
    }
  });
}

} // namespace ompspirv
