// Clang checks whether each member that a target region names is mapped, with the code that checks
// a `map` clause. So `f(x).y` or `a.cross(b).norm()` in a region's body gets an error that is meant
// for clauses, and which clang otherwise recovers from. This keeps that error only inside
// directives.
#include "Repairs.h"
#include "TokenWatchers.h"

#include <clang/Basic/DiagnosticSema.h>

using namespace clang;

namespace ompspirv {
namespace {

/// The second is the wording for OpenMP 4.5.
constexpr std::array<unsigned, 2> clauseErrors = {
    diag::err_omp_non_lvalue_in_map_or_motion_clauses,
    diag::err_omp_expected_named_var_member_or_array_expression};

/// Stands before the consumer that prints. The errors reach it as remarks, which fail nothing.
class ClauseErrorFilter final : public DiagnosticConsumer {
public:
  explicit ClauseErrorFilter(DiagnosticsEngine &engine)
      : engine(engine), next(*engine.getClient()), owned(engine.takeClient()) {
    for (const unsigned error : clauseErrors)
      engine.setSeverity(error, diag::Severity::Remark, {});
  }

  void see(const Token &token) {
    if (token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end))
      inDirective = token.is(tok::annot_pragma_openmp);
    // The tokens of `[[omp::directive(...)]]` are parsed later, but pass here first.
    else if (token.is(tok::identifier) && token.getIdentifierInfo()->isStr("omp"))
      inAttribute = true;
    else if (token.isOneOf(tok::semi, tok::l_brace))
      inAttribute = false;
    if (inDirective || inAttribute)
      directiveTokens.insert(token.getLocation());
  }

private:
  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    if (!llvm::is_contained(clauseErrors, diagnostic.getID())) {
      DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
      next.HandleDiagnostic(level, diagnostic);
    } else if (directiveTokens.contains(diagnostic.getLocation())) {
      SmallString<128> text;
      diagnostic.FormatDiagnostic(text);
      engine.Report(diagnostic.getLocation(),
                    engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
          << text;
    }
  }

  void BeginSourceFile(const LangOptions &options, const Preprocessor *preprocessor) override {
    next.BeginSourceFile(options, preprocessor);
  }
  void EndSourceFile() override { next.EndSourceFile(); }
  void finish() override { next.finish(); }

  DiagnosticsEngine &engine;
  DiagnosticConsumer &next;
  std::unique_ptr<DiagnosticConsumer> owned;
  llvm::DenseSet<SourceLocation> directiveTokens;
  bool inDirective = false;
  bool inAttribute = false;
};

} // namespace

Repair allowMembersOfValues(CompilerInstance &compiler) {
  auto *filter = new ClauseErrorFilter(compiler.getDiagnostics());
  compiler.getDiagnostics().setClient(filter, /*ShouldOwnClient=*/true);
  addTokenWatcher(compiler.getPreprocessor(), [filter](const Token &token) { filter->see(token); });
  return nullptr;
}

} // namespace ompspirv
