// Host and device see different macros, so `#ifdef __SSE2__` or `#ifdef __SPIRV__` in a struct can
// move its members. The device would then read other bytes than the host wrote, so this is refused.
#include "directives/Directives.h"

using namespace clang;

namespace ompspirv {
namespace {

class LayoutComparer {
public:
  explicit LayoutComparer(const Directive &directive)
      : directive(directive), context(directive.sema.Context) {}

  /// An object's size matters only if another follows it.
  void visit(QualType type, bool isElement) {
    const RecordDecl *record = context.getBaseElementType(type)->getAsRecordDecl();
    if (record == nullptr || !record->isCompleteDefinition() || record->isInvalidDecl())
      return;
    isElement |= type->isArrayType();
    if (!visited.insert({record, isElement}).second)
      return;
    const std::string name = QualType(context.getCanonicalTagType(record)).getAsString();
    if (isElement)
      compare("the size of '" + name + "'",
              context.getTypeSize(context.getCanonicalTagType(record)));
    if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
      for (const CXXBaseSpecifier &base : derived->bases())
        visit(base.getType(), false);
    for (const FieldDecl *field : record->fields()) {
      if (field->getIdentifier() != nullptr)
        compare("the place of '" + field->getName() + "' in '" + name + "'",
                context.getFieldOffset(field));
      visit(field->getType(), false);
    }
  }

private:
  void compare(const Twine &what, uint64_t bits) {
    if (!context.getLangOpts().OpenMPIsTargetDevice)
      return directive.notes.add(what, Twine(bits));
    const std::set<std::string> &onHost = directive.notes.find(what);
    if (!onHost.empty() && !onHost.contains(std::to_string(bits)) && !std::exchange(differs, true))
      refuse(directive, what + " differs between the host and the device; keep its members and "
                               "alignment independent of macros such as __SSE2__ and __SPIRV__");
  }

  const Directive &directive;
  const ASTContext &context;
  llvm::DenseSet<std::pair<const RecordDecl *, unsigned>> visited;
  bool differs = false;
};

} // namespace

void compareLayouts(const Directive &directive) {
  if (!isOpenMPTargetExecutionDirective(directive.node.getDirectiveKind()))
    return;
  LayoutComparer comparer(directive);
  const CapturedStmt *region = directive.node.getCapturedStmt(llvm::omp::OMPD_target);
  for (const auto [capture, field] :
       llvm::zip(region->captures(), region->getCapturedRecordDecl()->fields())) {
    const QualType type = field->getType().getNonReferenceType();
    comparer.visit(type->isPointerType() ? type->getPointeeType() : type,
                   type->isPointerType() && !capture.capturesThis());
  }
}

} // namespace ompspirv
