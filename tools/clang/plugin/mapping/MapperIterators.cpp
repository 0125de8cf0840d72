// The code that clang generates for a mapper can hold no loops or variables of ours. So an item
// with an `iterator` modifier gets its list from a function, which takes the object by reference.
#include "mapping/Steps.h"

using namespace clang;

namespace ompspirv::mapping {
namespace {

/// Points the names of the mapper's object at the parameter. The iterators are replaced with local
/// variables, since clang takes those of a mapper for globals.
class Renamer final : public DynamicRecursiveASTVisitor {
public:
  llvm::DenseMap<const Decl *, VarDecl *> replacements;

private:
  bool VisitDeclRefExpr(DeclRefExpr *name) override {
    if (VarDecl *replacement = replacements.lookup(name->getDecl()))
      name->setDecl(replacement);
    return true;
  }

  bool VisitDeclStmt(DeclStmt *statement) override {
    if (!statement->isSingleDecl())
      return true;
    if (VarDecl *replacement = replacements.lookup(statement->getSingleDecl()))
      statement->setDeclGroup(DeclGroupRef(replacement));
    return true;
  }
};

FunctionDecl *defineFunction(const Builder &build, ParmVarDecl *parameter, Expr *result) {
  ASTContext &context = build.context;
  const std::string name = ".omp.list." + std::to_string(result->getID(context));
  auto *function = FunctionDecl::Create(
      context, context.getTranslationUnitDecl(), build.location, build.location,
      &context.Idents.get(name),
      context.getFunctionType(result->getType(), parameter->getType(), {}), nullptr, SC_Static);
  function->setParams(parameter);
  function->setBody(build.block(ReturnStmt::Create(context, build.location, result, nullptr)));
  function->addAttr(AsmLabelAttr::CreateImplicit(context, name));
  function->addAttr(NoThrowAttr::CreateImplicit(context));
  function->addAttr(NoDebugAttr::CreateImplicit(context));
  return function;
}

} // namespace

void listPiecesInMapper(const Builder &build, CompilerInstance &compiler,
                        OMPDeclareMapperDecl &mapper, ListItems &items) {
  ValueDecl *object = cast<DeclRefExpr>(mapper.getMapperVarRef())->getDecl();
  auto *parameter = ParmVarDecl::Create(build.context, build.context.getTranslationUnitDecl(),
                                        build.location, build.location, object->getIdentifier(),
                                        build.context.getLValueReferenceType(object->getType()),
                                        nullptr, SC_None, nullptr);
  Renamer renamer;
  renamer.replacements[object] = parameter;
  for (ListItem &item : items.all) {
    if (item.iterators == nullptr)
      continue;
    if (item.mapper != nullptr) {
      DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
      diagnostics.Report(
          item.written,
          diagnostics.getCustomDiagID(
              DiagnosticsEngine::Error,
              "a mapper cannot apply another mapper through 'iterator'; name an array "
              "section, or put 'iterator' on the directive that maps the data"));
      return;
    }
    for (unsigned index = 0; index < item.iterators->numOfIterators(); ++index)
      for (VarDecl *variable : {cast<VarDecl>(item.iterators->getIteratorDecl(index)),
                                item.iterators->getHelper(index).CounterVD})
        if (!renamer.replacements.contains(variable))
          renamer.replacements[variable] =
              build.variable(variable->getType(), variable->getIdentifier());
    Expr *list = listOf(build, item, true);
    renamer.TraverseStmt(list);
    FunctionDecl *function = defineFunction(build, parameter, list);
    compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(function));
    item.becomeList(build, Note::List, build.call(*function, build.use(object)));
    items.changed = true;
  }
}

} // namespace ompspirv::mapping
