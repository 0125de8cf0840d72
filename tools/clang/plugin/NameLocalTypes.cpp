// A kernel is known by the mangled name of the function that holds its region. Where that name has
// a lambda, an unnamed type or a local class in it, clang numbers the type when it first mangles
// it. The host and the device mangle in different orders, so `run(lambda)` could launch the kernel
// of another lambda. This makes the numbers follow from the source.
#include "Repairs.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace ompspirv {
namespace {

/// Until then `typedef` may still give the type a name, which mangling it would forbid.
bool isDeclarationOver(const TagDecl &type) {
  const TagDecl *written = &type;
  if (const auto *record = dyn_cast<CXXRecordDecl>(&type))
    if (const CXXRecordDecl *pattern = record->getTemplateInstantiationPattern())
      written = pattern;
  return type.getIdentifier() != nullptr || written->isEmbeddedInDeclarator() ||
         written->isFreeStanding();
}

class LocalTypeNamer final : public ASTConsumer, public ASTMutationListener {
public:
  explicit LocalTypeNamer(CompilerInstance &compiler) : compiler(compiler) {}

private:
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl *definition) override {
    auto *type = const_cast<TagDecl *>(definition);
    // An enclosing lambda is not complete yet, but is part of this type's name.
    for (DeclContext *scope = type; scope != nullptr; scope = scope->getParent())
      if (auto *record = dyn_cast<CXXRecordDecl>(scope); record != nullptr && record->isLambda())
        numberByPosition(*record);
    if (isNumberedInOrder(*type))
      unmangled.push_back(type);
  }

  [[nodiscard]] bool isNumberedInOrder(const TagDecl &type) const {
    const auto *record = dyn_cast<RecordDecl>(&type);
    if (record != nullptr && (record->isLambda() || record->isCapturedRecord()))
      return false;
    // System headers declare different types for the host and for a device.
    return (type.getIdentifier() == nullptr || type.getParentFunctionOrMethod() != nullptr) &&
           !type.isDependentContext() &&
           !compiler.getSourceManager().isInSystemHeader(type.getLocation());
  }

  /// The ABI counts the lambdas of an inline function, but `#if` can hide one from the device.
  [[nodiscard]] bool followsConditional(const CXXRecordDecl &lambda) const {
    const auto *function = cast_or_null<Decl>(lambda.getParentFunctionOrMethod());
    const SourceManager &sources = compiler.getSourceManager();
    if (function == nullptr || sources.isInSystemHeader(lambda.getLocation()))
      return false;
    const auto before = CharSourceRange::getCharRange(
        sources.getExpansionLoc(function->getNonClosureContext()->getLocation()),
        sources.getExpansionLoc(lambda.getLocation()));
    return Lexer::getSourceText(before, sources, compiler.getLangOpts()).contains("#if");
  }

  void numberByPosition(CXXRecordDecl &lambda) {
    if (!seen.insert(&lambda).second)
      return;
    CXXRecordDecl::LambdaNumbering numbering = lambda.getLambdaNumbering();
    if (numbering.ManglingNumber == 0)
      numbering.HasKnownInternalLinkage = true;
    else if (!followsConditional(lambda))
      return;
    constexpr unsigned numbersInLine = 1000;
    const SourceManager &sources = compiler.getSourceManager();
    numbering.ManglingNumber =
        sources.getExpansionLineNumber(lambda.getLocation()) * numbersInLine +
        sources.getExpansionColumnNumber(lambda.getLocation());
    const DeclContext *scope = lambda.getDeclContext();
    while (!isa<FunctionDecl, RecordDecl>(scope) && !scope->isFileContext())
      scope = scope->getParent();
    // One macro can hold several lambdas.
    while (!taken.insert({scope->getPrimaryContext(), numbering.ManglingNumber}).second)
      ++numbering.ManglingNumber;
    lambda.setLambdaNumbering(numbering);
  }

  /// Other types have no number to set, so clang is made to mangle them in the order of the source:
  /// as the parameters of a function that nothing calls.
  bool HandleTopLevelDecl(DeclGroupRef /*group*/) override {
    ASTContext &context = compiler.getASTContext();
    SmallVector<QualType> types;
    SourceLocation where;
    llvm::erase_if(unmangled, [&](const TagDecl *type) {
      if (!isDeclarationOver(*type))
        return false;
      if (!type->isInvalidDecl() && !type->isExternallyVisible()) {
        types.push_back(context.getPointerType(context.getCanonicalTagType(type)));
        where = type->getLocation();
      }
      return true;
    });
    if (types.empty())
      return true;
    FunctionDecl *unused = FunctionDecl::Create(context, context.getTranslationUnitDecl(), where,
                                                where, &context.Idents.get("__omp_spirv_types"),
                                                context.getFunctionType(context.VoidTy, types, {}),
                                                nullptr, SC_Static, false, true);
    SmallVector<ParmVarDecl *> parameters;
    for (const QualType type : types)
      parameters.push_back(ParmVarDecl::Create(context, unused, where, where, nullptr, type,
                                               nullptr, SC_None, nullptr));
    unused->setParams(parameters);
    unused->setBody(CompoundStmt::Create(context, {}, {}, where, where));
    unused->setImplicit();
    return compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(unused));
  }

  CompilerInstance &compiler;
  llvm::DenseSet<const CXXRecordDecl *> seen;
  llvm::DenseSet<std::pair<const DeclContext *, unsigned>> taken;
  SmallVector<const TagDecl *> unmangled;
};

} // namespace

Repair nameLocalTypes(CompilerInstance &compiler) {
  return compiler.getLangOpts().CPlusPlus ? std::make_unique<LocalTypeNamer>(compiler) : nullptr;
}

} // namespace ompspirv
