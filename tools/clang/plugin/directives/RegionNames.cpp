#include "directives/RegionNames.h"

#include <clang/AST/ASTLambda.h>

using namespace clang;

namespace ompspirv {
namespace {

/// The arguments of the generic lambdas round a scope, as `<int>`. Empty if there are none.
std::string instanceOf(DeclContext *scope, const PrintingPolicy &policy) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (; scope != nullptr; scope = scope->getParent())
    if (isGenericLambdaCallOperatorSpecialization(scope))
      printTemplateArgumentList(
          out, cast<FunctionDecl>(scope)->getTemplateSpecializationArgs()->asArray(), policy);
  return text;
}

/// The same line of a file that has nothing but line ends.
SourceLocation inFileOfItsOwn(SourceManager &sources, SourceLocation original, const Twine &name) {
  const PresumedLoc where = sources.getPresumedLoc(original);
  const FileID file = sources.createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(std::string(where.getLine() + 1, '\n'), name),
      SrcMgr::C_User, 0, 0, sources.getExpansionLoc(original));
  return sources.getComposedLoc(file, std::max(where.getLine(), 1U) - 1);
}

} // namespace

void RegionNames::add(const Directive &directive) {
  OMPExecutableDirective &region = directive.node;
  if (!isOpenMPTargetExecutionDirective(region.getDirectiveKind()))
    return;
  DeclContext *scope = region.getInnermostCapturedStmt()->getCapturedDecl();
  while (isa<CapturedDecl>(scope))
    scope = scope->getParent();
  auto *function = dyn_cast_or_null<FunctionDecl>(scope->getNonClosureAncestor());
  if (function == nullptr) {
    outsideFunctions.emplace_back(cast<Decl>(scope), region.getBeginLoc());
    return;
  }

  SourceManager &sources = directive.sema.getSourceManager();
  const PresumedLoc where = sources.getPresumedLoc(region.getBeginLoc());
  const std::string instance = instanceOf(scope, directive.sema.getPrintingPolicy());
  const std::string file = where.getFilename() + instance;
  const unsigned number = ++regionsOnLine[{function, file, where.getLine()}];
  // The first instance moves too, or the device would take the template for it.
  if (number > 1 || !instance.empty())
    region.setLocStart(inFileOfItsOwn(sources, region.getBeginLoc(), file + "#" + Twine(number)));
  if (!instance.empty() && directive.sema.getLangOpts().OpenMPIsTargetDevice)
    inGenericLambdas[function].push_back(&region);
}

void RegionNames::finish(CompilerInstance &compiler) {
  DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
  for (const auto &[lambda, where] : outsideFunctions)
    if (lambda->isUsed())
      diagnostics.Report(where, diagnostics.getCustomDiagID(
                                    DiagnosticsEngine::Error,
                                    "clang cannot name a target region in a lambda that is outside "
                                    "every function; make the lambda a function"));
  if (diagnostics.hasErrorOccurred())
    return;
  for (auto &[function, regions] : inGenericLambdas.takeVector()) {
    Stmt *body = function->getBody();
    function->setBody(CompoundStmt::Create(compiler.getASTContext(), regions, {},
                                           body->getBeginLoc(), body->getEndLoc()));
    compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(function));
    function->setBody(body);
  }
}

} // namespace ompspirv
