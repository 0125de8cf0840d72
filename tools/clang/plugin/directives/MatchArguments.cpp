// A kernel's arguments are the variables that its region names, in the order in which it first
// names them. `#if` or a metadirective can make that list differ between the host and a device,
// which would then take one variable for another. So the device adopts the host's list.
#include "directives/Directives.h"

using namespace clang;

namespace ompspirv {
namespace {

/// A kernel's name holds its line. What a metadirective picks starts at its own first word, which
/// can stand on one continuation line for the host and on another for the device.
void startOnFirstLine(OMPExecutableDirective &region, const SourceManager &sources) {
  if (region.getBeginLoc().isMacroID())
    return;
  const auto [file, offset] = sources.getDecomposedLoc(region.getBeginLoc());
  StringRef before = sources.getBufferData(file).take_front(offset);
  for (size_t end = 0; (end = before.rfind('\n')) != StringRef::npos &&
                       before.take_front(end).rtrim('\r').ends_with("\\");) {
    before = before.take_front(end);
    region.setLocStart(sources.getComposedLoc(file, end));
  }
}

/// Tells the region from all others, as far as names can.
std::string keyOf(const OMPExecutableDirective &region, const ASTContext &context) {
  const PresumedLoc where = context.getSourceManager().getPresumedLoc(region.getBeginLoc());
  std::string key = where.getFilename() + std::to_string(where.getLine());
  llvm::raw_string_ostream out(key);
  const Decl *function = region.getInnermostCapturedStmt()->getCapturedDecl();
  while (!isa<FunctionDecl>(function))
    function = cast<Decl>(function->getDeclContext());
  cast<FunctionDecl>(function)->getNameForDiagnostic(out, context.getPrintingPolicy(), true);
  return key;
}

StringRef nameOf(const CapturedStmt::Capture &capture) {
  if (capture.capturesThis())
    return "this";
  return capture.capturesVariableArrayType() ? "(length)" : capture.getCapturedVar()->getName();
}

CapturedStmt *reorder(const Directive &directive, CapturedStmt &region, StringRef hostNames) {
  ASTContext &context = directive.sema.Context;
  const SourceLocation where = region.getBeginLoc();
  Captures unplaced = capturesOf(region);
  Captures captures;
  for (const StringRef name : llvm::split(hostNames, ',')) {
    const auto *same =
        llvm::find_if(unplaced, [&](const Capture &each) { return nameOf(each.kind) == name; });
    if (same != unplaced.end()) {
      captures.push_back(*same);
      unplaced.erase(same);
    } else if (!name.empty()) {
      VarDecl *unused =
          VarDecl::Create(context, region.getCapturedDecl()->getParent(), where, where,
                          &context.Idents.get("unused"), context.VoidPtrTy, nullptr, SC_None);
      captures.push_back(
          {{where, CapturedStmt::VCK_ByCopy, unused}, referTo(*unused, where), context.VoidPtrTy});
    }
  }
  for (const Capture &capture : unplaced)
    refuse(directive, "only the device's version of this region uses '" + nameOf(capture.kind) +
                          "', so the host does not pass it; use it outside the `#if` or "
                          "metadirective too");
  return withCaptures(region, captures);
}

bool hasTeams(const OMPExecutableDirective &region) {
  const auto *inner = dyn_cast<OMPExecutableDirective>(region.getRawStmt()->IgnoreContainers());
  return isOpenMPTeamsDirective(region.getDirectiveKind()) ||
         (inner != nullptr && isOpenMPTeamsDirective(inner->getDirectiveKind()));
}

/// The host's version decides how many teams start, and each would run all of a region that has no
/// `teams` on the device.
void matchTeams(const Directive &directive, const std::string &key) {
  const std::string teamsKey = "teams " + key;
  if (!directive.sema.getLangOpts().OpenMPIsTargetDevice)
    return directive.notes.add(teamsKey, hasTeams(directive.node) ? "yes" : "no");
  if (!hasTeams(directive.node) && directive.notes.find(teamsKey) == std::set<std::string>{"yes"})
    refuse(directive, "only the host's version of this region has `teams`, so the device would "
                      "run it once for each team; put `teams` in both versions, or in neither");
}

} // namespace

void matchArguments(const Directive &directive) {
  if (!isOpenMPTargetExecutionDirective(directive.node.getDirectiveKind()))
    return;
  startOnFirstLine(directive.node, directive.sema.getSourceManager());
  const CapturedStmt *region = directive.node.getCapturedStmt(llvm::omp::OMPD_target);
  const std::string key = keyOf(directive.node, directive.sema.Context);
  matchTeams(directive, key);
  const std::string names = llvm::join(llvm::map_range(region->captures(), nameOf), ",");
  if (!directive.sema.getLangOpts().OpenMPIsTargetDevice)
    return directive.notes.add(key, names);
  const std::set<std::string> &hostLists = directive.notes.find(key);
  if (hostLists.size() != 1 || *hostLists.begin() == names)
    return;
  // The target's region lies inside that of the task which `nowait` would start.
  forEachChild(*directive.node.getAssociatedStmt(), [&](Stmt *&child) {
    if (child == region)
      child = reorder(directive, *cast<CapturedStmt>(child), *hostLists.begin());
  });
}

} // namespace ompspirv
