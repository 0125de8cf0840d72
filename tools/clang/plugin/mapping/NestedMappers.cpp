#include "mapping/NestedMappers.h"

#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace ompspirv::mapping {
namespace {

/// Of the item, or of its elements.
QualType typeOf(const ListItem &item) {
  if (const auto *shaping = dyn_cast<OMPArrayShapingExpr>(item.expression()))
    return shaping->getBase()->getType()->getPointeeType();
  return OMPClauseMappableExprCommon::getComponentExprElementType(item.expression());
}

/// Clang adds such an item for each member that it finds a mapper for.
bool isForMember(const ListItem &item) {
  return llvm::any_of(item.components, [](const auto &component) {
    const auto *member = dyn_cast<MemberExpr>(component.getAssociatedExpression());
    return member != nullptr && isa<OpaqueValueExpr>(member->getBase());
  });
}

/// Not one that clang made up.
OMPDeclareMapperDecl *declaredMapperOf(const ListItem &item) {
  ValueDecl *mapper = item.mapper != nullptr ? cast<DeclRefExpr>(item.mapper)->getDecl() : nullptr;
  return mapper != nullptr && mapper->getLocation().isValid() ? cast<OMPDeclareMapperDecl>(mapper)
                                                              : nullptr;
}

} // namespace

OMPDeclareMapperDecl *NestedMappers::declaredFor(QualType type) const {
  for (OMPDeclareMapperDecl *mapper : llvm::reverse(visible))
    if (ASTContext::hasSameUnqualifiedType(mapper->getType(), type))
      return mapper;
  return nullptr;
}

void NestedMappers::collect(const Builder &build, const RecordDecl &record, int64_t offset,
                            std::vector<Nested> &found) const {
  const ASTContext &context = build.context;
  if (record.isUnion() || !record.isCompleteDefinition())
    return;
  const auto add = [&](QualType type, CharUnits position) {
    const QualType element = context.getBaseElementType(type);
    if (!element->isRecordType() || type->isIncompleteType())
      return;
    const int64_t start = offset + position.getQuantity();
    OMPDeclareMapperDecl *mapper = declaredFor(element);
    if (mapper == nullptr && type->isArrayType())
      mapper = makeFor(build, element, true);
    else if (mapper == nullptr)
      collect(build, *element->getAsRecordDecl(), start, found);
    if (mapper != nullptr)
      found.push_back({start, context.getTypeSizeInChars(type).getQuantity(), mapper});
  };
  const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &base : derived->bases())
      if (!base.isVirtual())
        add(base.getType(), layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()));
  for (const FieldDecl *field : record.fields())
    add(field->getType(),
        context.toCharUnitsFromBits(layout.getFieldOffset(field->getFieldIndex())));
}

OMPDeclareMapperDecl *NestedMappers::makeFor(const Builder &build, QualType type,
                                             bool mapsTheRest) const {
  ASTContext &context = build.context;
  std::vector<Nested> found;
  if (const RecordDecl *record = type->getAsRecordDecl())
    collect(build, *record, 0, found);
  if (found.empty())
    return nullptr;
  llvm::sort(found,
             [](const Nested &one, const Nested &other) { return one.offset < other.offset; });

  VarDecl *object = build.variable(type.getUnqualifiedType());
  Expr *base = build.addressOf(build.use(object));
  SmallVector<OMPClause *> clauses;
  const auto map = [&](OpenMPMapClauseKind kind, Nested range) {
    Expr *begin = build.addressOf(build.element(base, build.integer(range.offset)));
    ListItem item = ListItem::ofBytes(build, base, build.bytesAt(begin, range.size));
    item.type = kind;
    item.mapper = range.mapper != nullptr ? build.use(range.mapper) : nullptr;
    if (range.size > 0)
      clauses.push_back(item.toClause(context));
  };
  const int64_t size = context.getTypeSizeInChars(type).getQuantity();
  map(OMPC_MAP_alloc, {0, size, nullptr});
  found.push_back({size, 0, nullptr});
  int64_t done = 0;
  for (const Nested &nested : found) {
    if (mapsTheRest)
      map(OMPC_MAP_tofrom, {done, nested.offset - done, nullptr});
    map(OMPC_MAP_tofrom, nested);
    done = nested.offset + nested.size;
  }
  auto *mapper = OMPDeclareMapperDecl::Create(context, context.getTranslationUnitDecl(),
                                              build.location, &context.Idents.get("nested"),
                                              object->getType(), {}, clauses, nullptr);
  mapper->setMapperVarRef(build.use(object));
  return mapper;
}

OMPDeclareMapperDecl *NestedMappers::replacementFor(const Builder &build, const ListItem &item,
                                                    bool mapsTheRest) const {
  const QualType element = build.context.getBaseElementType(typeOf(item));
  OMPDeclareMapperDecl *given = declaredMapperOf(item);
  if (given == nullptr) {
    OMPDeclareMapperDecl *own = declaredFor(element);
    return own != nullptr ? own : makeFor(build, element, mapsTheRest);
  }
  if (ASTContext::hasSameUnqualifiedType(given->getType(), element))
    return nullptr;
  // It is a base class's, which clang would step through the objects with by that class's size.
  NestedMappers withGiven = *this;
  withGiven.visible.push_back(given);
  return withGiven.makeFor(build, element, mapsTheRest);
}

void NestedMappers::apply(const Builder &build, bool isRegion, ListItems &items) const {
  if (visible.empty() && llvm::none_of(items.all, declaredMapperOf))
    return;
  std::vector<ListItem> repaired;
  std::vector<ListItem> original = items.all;
  llvm::erase_if(original, isForMember);
  for (ListItem item : original) {
    // A region then copies what lies round the member, and calls no mapper for it.
    const bool hasNamedMember =
        isRegion && llvm::any_of(original, [&](auto &other) { return other.isMemberOf(item); });
    OMPDeclareMapperDecl *mapper = replacementFor(build, item, !hasNamedMember);
    if (mapper != nullptr && hasNamedMember) {
      repaired.push_back(item);
      item.variable = build.variable(build.context.CharTy);
    }
    if (mapper != nullptr) {
      item.mapper = build.use(mapper);
      items.changed = true;
    }
    repaired.push_back(item);
  }
  items.all = repaired;
}

} // namespace ompspirv::mapping
