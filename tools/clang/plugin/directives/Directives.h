// The repairs of single directives, and what they share. Each file gives its reason.
#pragma once

#include "Clang.h"

namespace ompspirv {

/// A repair may put another statement in `place`, which holds the directive.
struct Directive {
  clang::Sema &sema;
  clang::OMPExecutableDirective &node;
  clang::Stmt *&place;
};

void captureGlobalsInTasks(const Directive &directive);
void shareScalars(const Directive &directive);
void widenLinearSteps(const Directive &directive);
void repairScans(const Directive &directive);

/// Calls `visit` with the place of each statement directly inside this one, which it may change.
/// That includes the body of a region, but not that of a lambda, which is a function of its own.
void forEachChild(clang::Stmt &parent, llvm::function_ref<void(clang::Stmt *&)> visit);

/// While it lives, clang does not warn about the expressions that a repair builds.
class QuietSema {
public:
  explicit QuietSema(clang::Sema &sema)
      : diagnostics(sema.getDiagnostics()), wasQuiet(diagnostics.getIgnoreAllWarnings()) {
    diagnostics.setIgnoreAllWarnings(true);
  }
  ~QuietSema() { diagnostics.setIgnoreAllWarnings(wasQuiet); }

private:
  clang::DiagnosticsEngine &diagnostics;
  bool wasQuiet;
};

clang::DeclRefExpr *referTo(clang::VarDecl &variable, clang::SourceLocation where,
                            bool isCaptured = false);
/// Null if the statement is not just a variable's name.
clang::VarDecl *namedVariable(clang::Stmt *statement);

} // namespace ompspirv
