// For a list item such as `mesh%tiles(k)%inner%u`, flang works out the address step by step, and
// lists each allocatable or pointer on the way. It takes too little notice of the subscripts.
#include "Mlir.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/InterleavedRange.h>

using mlir::Operation;
using mlir::omp::ClauseMapFlags;
using mlir::omp::MapInfoOp;

namespace {

bool selectsComponent(Operation *step) {
  return step != nullptr && step->is("fir.coordinate_of") && step->operands().size() == 1;
}

/// From the variable to the item.
llvm::SmallVector<Operation *> findSteps(const Operation &item) {
  llvm::SmallVector<Operation *> steps;
  for (Operation *step = item.operand(0).getDefiningOp();
       step != nullptr && (step->is("fir.coordinate_of") || step->is("fir.array_coor") ||
                           step->is("fir.box_addr") || step->is("fir.load"));
       step = step->operand(0).getDefiningOp())
    steps.insert(steps.begin(), step);
  return steps;
}

/// Flang takes 1 from each subscript of a component with an explicit shape.
void useLowerBounds(Operation &element) {
  Operation *array = element.operand(0).getDefiningOp();
  if (!element.is("fir.coordinate_of") || selectsComponent(&element) || !selectsComponent(array))
    return;
  const fir::RecordType owner{fir::getFortranElementType(array->operand(0).type())};
  const std::optional<llvm::ArrayRef<int64_t>> bounds = fir::getComponentLowerBoundsIfNonDefault(
      owner, owner.getTypeList()[array->numbers("field_indices").front()].first,
      {element.within("builtin.module")}, nullptr);
  for (const auto [dimension, bound] : enumerate(bounds.value_or(llvm::ArrayRef<int64_t>()))) {
    Operation *difference = element.operand(1 + dimension).getDefiningOp();
    mlir::OpBuilder builder(difference);
    const Operation *lower =
        mlir::arith::ConstantIndexOp::create(builder, difference->location, bound).operation;
    difference->replaceUsesOfWith(difference->operand(1), lower->result(0));
  }
}

/// For parts of one directive's items, between which nothing is stored.
bool isSame(mlir::Value left, mlir::Value right) {
  Operation *one = left.getDefiningOp();
  Operation *other = right.getDefiningOp();
  return left == right ||
         (one != nullptr && other != nullptr && one->name.storage == other->name.storage &&
          one->getAttrDictionary().storage == other->getAttrDictionary().storage &&
          llvm::equal(one->operands(), other->operands(), isSame));
}

/// An item, and the number of each component on the way to it.
struct Member {
  Operation *item;
  llvm::SmallVector<unsigned> path;
};

/// `model` is that of another element. Its bounds stay, since `repairComponents` reads the
/// descriptor's own.
Operation *createItemOnTheWay(Operation &model, mlir::Value descriptor, Operation &leaf) {
  Operation *item = mlir::OpBuilder(&leaf).clone(model);
  item->replaceUsesOfWith(item->operand(0), descriptor);
  item->location = leaf.location;
  MapInfoOp{item}.setMapperId(std::nullopt);
  MapInfoOp{item}.setMapType(static_cast<ClauseMapFlags>(
      MapInfoOp{&leaf}.getMapType() & ~(ClauseMapFlags::to | ClauseMapFlags::from)));
  return item;
}

void setMembers(Operation &parent, llvm::ArrayRef<Member> members) {
  const auto items =
      llvm::map_to_vector(members, [](const Member &each) { return each.item->result(0); });
  MapInfoOp{&parent}.getMembersMutable().assign({items.data(), items.size()});
  std::string paths;
  llvm::raw_string_ostream(paths) << llvm::interleaved_array(llvm::map_range(
      members, [](const Member &each) { return llvm::interleaved_array(each.path).str(); }));
  mlir::MLIRContext *context = parent.location.getContext();
  parent.setInherentAttr(mlir::StringAttr::get(context, "members_index"),
                         mlir::parseAttribute(paths, context));
}

/// Flang takes `t(2)%inner` to be listed if `t(1)%inner` is.
void listEachElementsDescriptors(Operation &parent) {
  llvm::SmallVector<llvm::StringRef> paths;
  const std::string text = parent.attribute("members_index");
  llvm::SplitString(llvm::StringRef(text).rtrim(']'), paths, "]");
  llvm::SmallVector<Member> members;
  for (const auto [item, path] : zip(ompspirv::itemsOf(parent), paths)) {
    const Member leaf{item, mlir::parseNumbers(path)};
    size_t depth = 0;
    for (Operation *step : findSteps(*item)) {
      depth += selectsComponent(step) ? 1 : 0;
      if (!step->is("fir.load") || depth == 0 || any_of(members, [&](const Member &earlier) {
            return isSame(earlier.item->operand(0), step->operand(0));
          }))
        continue;
      const llvm::SmallVector<unsigned> way(llvm::ArrayRef(leaf.path).take_front(depth));
      if (const auto *model = std::ranges::find(members, way, &Member::path);
          model != members.end())
        members.push_back({createItemOnTheWay(*model->item, step->operand(0), *item), way});
    }
    members.push_back(leaf);
  }
  if (members.size() != paths.size())
    setMembers(parent, members);
}

} // namespace

void ompspirv::repairComponentPaths(Operation &module) {
  SetVector<Operation *> steps;
  for (Operation *item : module.inside("omp.map.info"))
    steps.insert_range(findSteps(*item));
  for (Operation *step : steps)
    useLowerBounds(*step);
  for (Operation *item : module.inside("omp.map.info"))
    listEachElementsDescriptors(*item);
}
