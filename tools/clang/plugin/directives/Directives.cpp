// Finds the functions that hold directives, and runs the repairs on each directive, innermost
// first.
#include "directives/Directives.h"

#include "Repairs.h"
#include "directives/RegionNames.h"

#include <clang/AST/ASTMutationListener.h>

using namespace clang;

namespace ompspirv {
namespace {

constexpr std::array directiveRepairs = {
    captureGlobalsInTasks,  shareScalars,
    returnLastValues,       widenLinearSteps,
    captureLinearSteps,     captureSectionBounds,
    dropHarmfulClauses,     keepOneLoopCopy,
    refuseHiddenCopies,     repairScans,
    matchArguments,         compareLayouts,
    honourNowaitConditions, finishDependentCounters,
    finishTaskloopCounters, loosenSchedules,
    addToSections,
};

class DirectiveRepairer final : public ASTConsumer, public ASTMutationListener {
public:
  explicit DirectiveRepairer(CompilerInstance &compiler) : compiler(compiler), notes(compiler) {}

private:
  ASTMutationListener *GetASTMutationListener() override { return this; }

  /// Clang makes a record for the variables of each region. Other functions cost nothing this way.
  void CompletedTagDefinition(const TagDecl *type) override {
    const auto *record = dyn_cast<RecordDecl>(type);
    if (record == nullptr || !record->isCapturedRecord() || record->isDependentContext())
      return;
    auto *scope = const_cast<DeclContext *>(record->getDeclContext());
    while (isa<CapturedDecl>(scope))
      scope = scope->getParent();
    if (auto *function = dyn_cast<FunctionDecl>(scope))
      waiting.insert(function);
  }

  bool HandleTopLevelDecl(DeclGroupRef /*group*/) override {
    if (compiler.getDiagnostics().hasErrorOccurred())
      return true;
    // A repair can instantiate a template, which comes back here.
    for (FunctionDecl *function : waiting.takeVector())
      if (Stmt *body = function->getBody())
        repair(body);
      else
        waiting.insert(function);
    return true;
  }

  void HandleTranslationUnit(ASTContext & /*context*/) override {
    regionNames.finish(compiler);
    notes.write();
  }

  void repair(Stmt *&place) {
    forEachChild(*place, [this](Stmt *&child) { repair(child); });
    if (auto *node = dyn_cast<OMPExecutableDirective>(place)) {
      const Directive directive{compiler.getSema(), *node, place, notes};
      for (const auto run : directiveRepairs)
        run(directive);
      regionNames.add(directive);
    }
  }

  CompilerInstance &compiler;
  HostNotes notes;
  RegionNames regionNames;
  llvm::SetVector<FunctionDecl *> waiting;
};

} // namespace

void forEachChild(Stmt &parent, llvm::function_ref<void(Stmt *&)> visit) {
  const auto *lambda = dyn_cast<LambdaExpr>(&parent);
  if (auto *region = dyn_cast<CapturedStmt>(&parent)) {
    // The body is stored after the captures, and again in the declaration.
    Stmt *&body = *reinterpret_cast<Stmt **>(region->capture_init_end());
    visit(body);
    region->getCapturedDecl()->setBody(body);
    return;
  }
  for (Stmt *&child : parent.children())
    if (child != nullptr && (lambda == nullptr || child != lambda->getBody()))
      visit(child);
}

void refuse(const Directive &directive, const Twine &message) {
  DiagnosticsEngine &diagnostics = directive.sema.getDiagnostics();
  diagnostics.Report(directive.node.getBeginLoc(),
                     diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << message.str();
}

Captures capturesOf(CapturedStmt &region) {
  Captures captures;
  for (const auto [kind, source, field] : llvm::zip(region.captures(), region.capture_inits(),
                                                    region.getCapturedRecordDecl()->fields()))
    captures.push_back({kind, source, field->getType(), field->getCapturedVLAType()});
  return captures;
}

CapturedStmt *withCaptures(CapturedStmt &region, const Captures &captures) {
  CapturedDecl *declaration = region.getCapturedDecl();
  ASTContext &context = declaration->getASTContext();
  const SourceLocation where = region.getBeginLoc();
  // The record is also the type of the region's parameter, so it is refilled and not replaced.
  auto *record = const_cast<RecordDecl *>(region.getCapturedRecordDecl());
  for (FieldDecl *field : llvm::to_vector(record->fields()))
    record->removeDecl(field);
  SmallVector<CapturedStmt::Capture> kinds;
  SmallVector<Expr *> sources;
  for (const Capture &capture : captures) {
    FieldDecl *field = FieldDecl::Create(context, record, where, where, nullptr, capture.type,
                                         nullptr, nullptr, false, ICIS_NoInit);
    field->setImplicit();
    field->setAccess(AS_private);
    if (capture.lengthOf != nullptr)
      field->setCapturedVLAType(capture.lengthOf);
    record->addDecl(field);
    kinds.push_back(capture.kind);
    sources.push_back(capture.source);
  }
  return CapturedStmt::Create(context, region.getCapturedStmt(), region.getCapturedRegionKind(),
                              kinds, sources, declaration, record);
}

void captureByReference(CapturedStmt &region, VarDecl &variable) {
  for (auto [capture, field] :
       llvm::zip(region.captures(), region.getCapturedRecordDecl()->fields()))
    if (capture.capturesVariableByCopy() &&
        capture.getCapturedVar()->getCanonicalDecl() == &variable) {
      capture = {capture.getLocation(), CapturedStmt::VCK_ByRef, capture.getCapturedVar()};
      field->setType(variable.getASTContext().getLValueReferenceType(field->getType()));
    }
}

void dropImplicitFirstprivate(OMPExecutableDirective &node, const VarDecl &variable) {
  for (OMPClause *const &place : node.clauses()) {
    auto *clause = dyn_cast<OMPFirstprivateClause>(place);
    if (clause == nullptr || !clause->isImplicit())
      continue;
    SmallVector<Expr *> items;
    SmallVector<Expr *> copies;
    SmallVector<Expr *> sources;
    for (auto [item, copy, source] :
         llvm::zip(clause->varlist(), clause->private_copies(), clause->inits()))
      if (namedVariable(item) != &variable) {
        items.push_back(item);
        copies.push_back(copy);
        sources.push_back(source);
      }
    const_cast<OMPClause *&>(place) = OMPFirstprivateClause::Create(
        variable.getASTContext(), {}, {}, {}, items, copies, sources, clause->getPreInitStmt());
  }
}

DeclRefExpr *referTo(VarDecl &variable, SourceLocation where, bool isCaptured) {
  const ASTContext &context = variable.getASTContext();
  return new (context) DeclRefExpr(context, &variable, isCaptured,
                                   variable.getType().getNonReferenceType(), VK_LValue, where);
}

VarDecl *namedVariable(Stmt *statement) {
  auto *expression = dyn_cast_or_null<Expr>(statement);
  auto *name = expression != nullptr ? dyn_cast<DeclRefExpr>(expression->IgnoreParens()) : nullptr;
  return name != nullptr ? dyn_cast<VarDecl>(name->getDecl()->getCanonicalDecl()) : nullptr;
}

Repair repairDirectives(CompilerInstance &compiler) {
  if (compiler.getLangOpts().OpenMPSimd)
    return nullptr;
  return std::make_unique<DirectiveRepairer>(compiler);
}

} // namespace ompspirv
