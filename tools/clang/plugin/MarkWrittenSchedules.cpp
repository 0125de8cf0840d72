// Clang gives a loop without a `schedule` clause the same code as one with `schedule(static, 1)`.
// But only the second promises which thread runs an iteration, so the device linker must tell them
// apart. A written static schedule gets the modifier `monotonic`, which it has by default.
// The implicit ones are LoosenSchedules.cpp's, and promise nothing.
#include "Repairs.h"

namespace ompspirv {
namespace {

class WrittenSchedules final : public clang::ASTConsumer, clang::DynamicRecursiveASTVisitor {
public:
  WrittenSchedules() { ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true; }

  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    for (clang::Decl *declaration : declarations)
      TraverseDecl(declaration);
    return true;
  }

private:
  bool VisitOMPExecutableDirective(clang::OMPExecutableDirective *directive) override {
    for (clang::OMPClause *clause : directive->clauses())
      if (auto *schedule = llvm::dyn_cast_or_null<clang::OMPScheduleClause>(clause);
          schedule != nullptr && !schedule->isImplicit() &&
          schedule->getScheduleKind() == clang::OMPC_SCHEDULE_static &&
          schedule->getFirstScheduleModifier() == clang::OMPC_SCHEDULE_MODIFIER_unknown)
        *schedule = {schedule->getBeginLoc(),
                     schedule->getLParenLoc(),
                     schedule->getScheduleKindLoc(),
                     schedule->getCommaLoc(),
                     schedule->getEndLoc(),
                     clang::OMPC_SCHEDULE_static,
                     schedule->getChunkSize(),
                     schedule->getPreInitStmt(),
                     clang::OMPC_SCHEDULE_MODIFIER_monotonic,
                     schedule->getScheduleKindLoc(),
                     clang::OMPC_SCHEDULE_MODIFIER_unknown,
                     {}};
    return true;
  }
};

} // namespace

Repair markWrittenSchedules(clang::CompilerInstance &compiler) {
  if (!compiler.getTarget().getTriple().isSPIRV())
    return nullptr;
  return std::make_unique<WrittenSchedules>();
}

} // namespace ompspirv
