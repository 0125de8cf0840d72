#include "mapping/Layouts.h"

#include "mapping/Uses.h"

#include <clang/AST/RecordLayout.h>

#include <deque>

using namespace clang;

namespace ompspirv::mapping {
namespace {

bool mayHoldPointers(QualType type) {
  const Type *element = type->getBaseElementTypeUnsafe();
  const RecordDecl *record = element->getAsRecordDecl();
  if (record == nullptr || !record->isCompleteDefinition())
    return element->isPointerOrReferenceType();
  const auto holds = [](const auto &member) { return mayHoldPointers(member.getType()); };
  const auto *derived = dyn_cast<CXXRecordDecl>(record);
  return llvm::any_of(llvm::make_pointee_range(record->fields()), holds) ||
         (derived != nullptr && llvm::any_of(derived->bases(), holds));
}

/// The type of what a kernel's parameter points to, for those that need a layout.
QualType describedType(const CapturedStmt::Capture &capture, const FieldDecl &parameter) {
  const QualType type = parameter.getType()->getPointeeType();
  return !type.isNull() && (capture.capturesThis() || mayHoldPointers(type)) ? type : QualType();
}

class Describer {
public:
  Describer(ASTContext &context, OMPExecutableDirective &region)
      : context(context), uses(Uses::in(region.getRawStmt())), layouts(1) {
    const CapturedStmt *kernel = region.getCapturedStmt(llvm::omp::OMPD_target);
    for (const auto [number, capture, parameter] :
         llvm::enumerate(kernel->captures(), kernel->getCapturedRecordDecl()->fields())) {
      const QualType type = describedType(capture, *parameter);
      const uint32_t layout = type.isNull() ? 0 : describe(type);
      // OpenMP maps all of `*this`, and clang only the members that the region itself names.
      if (layout != 0 && (capture.capturesThis() || layouts[layout].header.holdsPointers))
        layouts[0].parts.push_back(
            {.offset = number,
             .layout = layout,
             .kind = capture.capturesThis() ? Part::Kind::Reference : Part::Kind::Pointer});
    }
  }

  std::string bytes() {
    layouts.resize(layouts[0].parts.empty() ? 1 : layouts.size());
    std::vector<uint32_t> offsets{0};
    for (const Described &layout : layouts)
      offsets.push_back(offsets.back() + sizeof(Layout) + (layout.parts.size() * sizeof(Part)));
    std::string bytes;
    for (auto &[header, parts] : layouts) {
      header.partCount = parts.size();
      bytes.append(reinterpret_cast<const char *>(&header), sizeof header);
      for (Part &part : parts) {
        part.layout = offsets[part.layout];
        bytes.append(reinterpret_cast<const char *>(&part), sizeof part);
      }
    }
    return bytes;
  }

private:
  /// Until the end, a part names a layout by its index.
  struct Described {
    Layout header{};
    std::vector<Part> parts;
  };

  [[nodiscard]] uint64_t sizeOf(QualType type) const {
    if (type->isReferenceType())
      type = context.VoidPtrTy;
    return type->isIncompleteType() || !type->isObjectType() || !type->isConstantSizeType()
               ? 0
               : context.getTypeSizeInChars(type).getQuantity();
  }

  uint32_t describe(QualType type) {
    if (type->isArrayType() && sizeOf(type) == 0)
      type = context.getBaseElementType(type);
    if (sizeOf(type) == 0)
      return 0;
    const auto [known, isNew] = indexes.try_emplace(keyOf(type), layouts.size());
    const uint32_t index = known->second;
    if (!isNew)
      return index;
    // A type that is met again while it is being described does hold a pointer.
    Described &layout = layouts.emplace_back();
    layout.header = {
        .size = sizeOf(type), .indexed = uses.indexed.contains(keyOf(type)), .holdsPointers = true};
    if (type->isPointerType())
      addPointer(layout, 0, type, uses.ofPointers.lookup(keyOf(type)));
    else
      addInside(layout, 0, type);
    layout.header.holdsPointers =
        llvm::any_of(layout.parts, [](const Part &part) { return part.kind != Part::Kind::Plain; });
    return index;
  }

  void add(Described &layout, Part::Kind kind, uint64_t offset, QualType type, bool written,
           uint32_t inner = 0) const {
    if (const uint64_t size = sizeOf(type); size != 0)
      layout.parts.push_back(
          {.offset = offset, .size = size, .layout = inner, .kind = kind, .written = written});
  }

  void addPointer(Described &layout, uint64_t offset, QualType type, Use use) {
    if ((use.isFollowed() || use.passed) && !type->isFunctionPointerType())
      add(layout, use.isFollowed() ? Part::Kind::Pointer : Part::Kind::Passed, offset, type,
          use.written, describe(type->getPointeeType()));
    else if (use.written || use.handedOn)
      add(layout, Part::Kind::Plain, offset, type, use.written);
  }

  void addReference(Described &layout, uint64_t offset, QualType type, Use use) {
    const QualType referent = type->getPointeeType();
    // Without a size, or a use in sight, it can only lead to what is mapped already.
    const bool isWhole = sizeOf(referent) != 0 && (use.handedOn || !use.passed);
    add(layout, isWhole ? Part::Kind::Reference : Part::Kind::Pointer, offset, type,
        isWhole && use.written, describe(referent));
  }

  void addInside(Described &layout, uint64_t offset, QualType type) {
    if (type->isArrayType()) {
      const uint32_t element = describe(context.getBaseElementType(type));
      if (element != 0 && layouts[element].header.holdsPointers)
        add(layout, Part::Kind::Array, offset, type, false, element);
      return;
    }
    const RecordDecl *record = type->getAsRecordDecl();
    if (record == nullptr)
      return;
    const ASTRecordLayout &positions = context.getASTRecordLayout(record);
    const auto *derived = dyn_cast<CXXRecordDecl>(record);
    if (derived != nullptr)
      for (const CXXBaseSpecifier &base : derived->bases())
        if (!base.isVirtual())
          addInside(
              layout,
              offset +
                  positions.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(),
              base.getType());
    for (const FieldDecl *field : record->fields()) {
      const uint64_t bit = (offset * CHAR_BIT) + positions.getFieldOffset(field->getFieldIndex());
      if (derived != nullptr && derived->isLambda())
        addCapture(layout, bit / CHAR_BIT, *field,
                   derived->captures_begin()[field->getFieldIndex()]);
      else
        addMember(layout, bit, *field);
    }
  }

  void addCapture(Described &layout, uint64_t offset, const FieldDecl &field,
                  const LambdaCapture &capture) {
    const QualType type = field.getType();
    if (capture.getCaptureKind() == LCK_This) {
      addReference(layout, offset, type, {});
    } else if (type->isPointerType()) {
      addPointer(layout, offset, type, {.dereferenced = true});
    } else if (!type->isReferenceType()) {
      addInside(layout, offset, type);
    } else if (capture.capturesVariable()) {
      const auto use = uses.ofDeclarations.find(capture.getCapturedVar()->getCanonicalDecl());
      if (use != uses.ofDeclarations.end())
        addReference(layout, offset, type, use->second);
    }
  }

  void addMember(Described &layout, uint64_t bit, const FieldDecl &field) {
    const auto found = uses.ofDeclarations.find(&field);
    if (found == uses.ofDeclarations.end() || field.isZeroSize(context))
      return;
    const Use use = found->second;
    const QualType type = field.getType();
    const uint64_t offset = bit / CHAR_BIT;
    if (field.isBitField()) {
      const uint64_t end = llvm::divideCeil(bit + field.getBitWidthValue(), CHAR_BIT);
      layout.parts.push_back({.offset = offset, .size = end - offset, .written = use.written});
    } else if (type->isReferenceType()) {
      addReference(layout, offset, type, use);
    } else if (type->isPointerType()) {
      // One that is only compared, as the end of a range is, must match the one that is followed.
      Use shared = use;
      shared.handedOn = true;
      if (!use.isFollowed() && !use.handedOn && !hasFollowedSibling(field))
        add(layout, Part::Kind::Plain, offset, type, use.written);
      else
        addPointer(layout, offset, type, shared);
    } else {
      add(layout, Part::Kind::Plain, offset, type, use.written);
      addInside(layout, offset, type);
    }
  }

  [[nodiscard]] bool hasFollowedSibling(const FieldDecl &field) const {
    return llvm::any_of(field.getParent()->fields(), [&](const FieldDecl *other) {
      return keyOf(other->getType()) == keyOf(field.getType()) &&
             uses.ofDeclarations.lookup(other).isFollowed();
    });
  }

  ASTContext &context;
  const Uses uses;
  std::deque<Described> layouts;
  llvm::DenseMap<const Type *, uint32_t> indexes;
};

} // namespace

void LayoutNotes::add(const Builder &build, OMPExecutableDirective &region, ListItems &items) {
  const CapturedStmt *kernel = region.getCapturedStmt(llvm::omp::OMPD_target);
  bool isNeeded = false;
  for (const auto [capture, parameter] :
       llvm::zip(kernel->captures(), kernel->getCapturedRecordDecl()->fields()))
    isNeeded |= !describedType(capture, *parameter).isNull();
  if (!isNeeded)
    return;
  ASTContext &context = build.context;
  const std::string name = ".omp.layouts." + std::to_string(undefined.size());
  auto *constant = VarDecl::Create(context, context.getTranslationUnitDecl(), build.location,
                                   build.location, &context.Idents.get(name),
                                   build.bytesType(1).withConst(), nullptr, SC_Static);
  constant->addAttr(NoDebugAttr::CreateImplicit(context));
  constant->addAttr(AlignedAttr::CreateImplicit(context, true, build.integer(alignof(Layout))));
  constant->setIsUsed();
  undefined.emplace_back(&region, constant);
  Expr *address = build.addressOf(build.use(constant));
  items.add(ListItem::ofNote(build, Note::Layouts, address, address));
}

void LayoutNotes::define(CompilerInstance &compiler) {
  ASTContext &context = compiler.getASTContext();
  for (const auto &[region, constant] : undefined) {
    const std::string bytes = Describer(context, *region).bytes();
    const Builder build(context, constant->getLocation());
    constant->setType(build.bytesType(bytes.size() + 1).withConst());
    constant->setInit(StringLiteral::Create(context, bytes, StringLiteralKind::Ordinary, false,
                                            constant->getType(), build.location));
    compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(constant));
  }
}

} // namespace ompspirv::mapping
