// The repairs of single directives, and what they share. Each file gives its reason.
#pragma once

#include "HostNotes.h"

namespace ompspirv {

/// A repair may put another statement in `place`, which holds the directive.
struct Directive {
  clang::Sema &sema;
  clang::OMPExecutableDirective &node;
  clang::Stmt *&place;
  HostNotes &notes;
};

void captureGlobalsInTasks(const Directive &directive);
void shareScalars(const Directive &directive);
void returnLastValues(const Directive &directive);
void finishDependentCounters(const Directive &directive);
void finishTaskloopCounters(const Directive &directive);
void loosenSchedules(const Directive &directive);
void addToSections(const Directive &directive);
void widenLinearSteps(const Directive &directive);
void captureLinearSteps(const Directive &directive);
void captureSectionBounds(const Directive &directive);
void dropHarmfulClauses(const Directive &directive);
void keepOneLoopCopy(const Directive &directive);
void refuseHiddenCopies(const Directive &directive);
void repairScans(const Directive &directive);
void matchArguments(const Directive &directive);
void compareLayouts(const Directive &directive);
void honourNowaitConditions(const Directive &directive);

/// Reports an error at the directive.
void refuse(const Directive &directive, const llvm::Twine &message);

/// What a region takes from the code round it.
struct Capture {
  clang::CapturedStmt::Capture kind;
  clang::Expr *source;
  clang::QualType type; ///< A reference, unless it takes the value.
  const clang::VariableArrayType *lengthOf = nullptr;
};
using Captures = llvm::SmallVector<Capture>;

Captures capturesOf(clang::CapturedStmt &region);
/// A region with the same body, to put in this one's place.
clang::CapturedStmt *withCaptures(clang::CapturedStmt &region, const Captures &captures);
/// Declares the variables before the directive, and gives each of its regions their values.
void evaluateBefore(const Directive &directive, llvm::ArrayRef<clang::VarDecl *> variables);
/// Does nothing unless the region takes the variable's value.
void captureByReference(clang::CapturedStmt &region, clang::VarDecl &variable);
/// Clang lists each scalar that a target construct takes by value in a clause of its own making.
void dropImplicitFirstprivate(clang::OMPExecutableDirective &node, const clang::VarDecl &variable);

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
