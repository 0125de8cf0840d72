// Repairs to list items that need their Fortran types, or must come before flang checks them.
//
// Nothing but an item's flags reaches the later repairs. `ompx_hold` serves as a mark for those, on
// items that cannot have it otherwise.
#include "Mlir.h"

#include <llvm/Support/Regex.h>

using mlir::Operation;
using mlir::omp::ClauseMapFlags;
using mlir::omp::MapInfoOp;
using ompspirv::itemsOf;

namespace {

bool has(Operation *item, uint32_t flags) { return (MapInfoOp{item}.getMapType() & flags) != 0; }

void add(Operation *item, uint32_t flags) {
  MapInfoOp{item}.setMapType(static_cast<ClauseMapFlags>(MapInfoOp{item}.getMapType() | flags));
}

/// If a task's clause names a mapped scalar, flang also makes it firstprivate in the whole region,
/// and declares that copy after the variable itself.
void dropCopiesOfMapped(Operation &region) {
  llvm::StringMap<Operation *> mapped;
  for (Operation *item : itemsOf(region))
    if (Operation *variable = item->operand(0).getDefiningOp();
        variable != nullptr && variable->is("hlfir.declare") &&
        !has(item, ClauseMapFlags::implicit))
      mapped[variable->attribute("uniq_name")] = nullptr;
  for (Operation *declaration : region.inside("hlfir.declare")) {
    const auto first = mapped.find(declaration->attribute("uniq_name"));
    if (first == mapped.end() || declaration->operand(0).getDefiningOp() != nullptr ||
        declaration->operand(0).getParentBlock()->getParentOp() != &region)
      continue;
    if (first->second == nullptr) {
      first->second = declaration;
    } else if (declaration->result(0).typeText() == first->second->result(0).typeText()) {
      for (const unsigned index : {0, 1})
        declaration->result(index).replaceWith(first->second->result(index));
    }
  }
}

/// What `use_device_ptr` gives in place of an optional argument may be a local, which is present.
void askArgumentsForPresence(Operation &procedure) {
  llvm::StringMap<Operation *> first;
  for (Operation *variable : procedure.inside("hlfir.declare")) {
    const Operation *argument =
        first.try_emplace(variable->attribute("uniq_name"), variable).first->second;
    if (!variable->parent()->is("omp.target_data") || argument->parent() != &procedure)
      continue;
    for (const unsigned index : {0, 1})
      for (Operation *user : variable->result(index).users())
        if (user->is("fir.is_present"))
          user->replaceUsesOfWith(variable->result(index), argument->result(index));
  }
}

/// Flang refuses its own items for what lies on the way to `a%b(i)%c`, since they do not move.
void markItemsOnTheWay(Operation &owner) {
  for (Operation *item : itemsOf(owner)) {
    if (!has(item, ClauseMapFlags::to | ClauseMapFlags::from))
      add(item, ClauseMapFlags::to | ClauseMapFlags::hold);
    markItemsOnTheWay(*item);
  }
}

using Mappers = llvm::StringMap<Operation *>;

bool leadsBackTo(const Operation &mapper, Operation &item, const Mappers &mappers) {
  llvm::SetVector<Operation *> reached;
  const auto follow = [&](Operation *each) {
    if (Operation *next = mappers.lookup(each->attribute("mapper_id")))
      reached.insert(next);
  };
  follow(&item);
  for (size_t next = 0; next < reached.size();)
    llvm::for_each(reached[next++]->inside("omp.map.info"), follow);
  return llvm::is_contained(reached, &mapper);
}

/// Flang's own mappers take a pointer's target for a part of the variable. For a linked list, it
/// would never finish writing them.
void markPointers(Operation &mapper, const Mappers &mappers) {
  for (Operation *item : mapper.inside("omp.map.info")) {
    if (!has(item, ClauseMapFlags::implicit) ||
        !item->attribute("var_type").starts_with("!fir.box<!fir.ptr<"))
      continue;
    if (leadsBackTo(mapper, *item, mappers))
      MapInfoOp{item}.setMapperId(std::nullopt);
    if (item->attribute("mapper_id").empty())
      add(item, ClauseMapFlags::hold);
  }
}

/// For a component such as `real :: x(0:n)`, flang makes a descriptor only to hold the lower
/// bounds. It would map that in the component's place, as it does for any address that comes from
/// one.
void hideDescriptors(Operation &parent) {
  for (Operation *member : itemsOf(parent)) {
    const mlir::Value address = member->operand(0);
    if (address.getDefiningOp() == nullptr || !address.getDefiningOp()->is("fir.box_addr") ||
        ompspirv::withoutComponents(address.typeText()).contains('?'))
      continue;
    mlir::OpBuilder builder(member);
    const Operation *same =
        fir::ConvertOp::create(builder, member->location, address.type(), address).operation;
    member->replaceUsesOfWith(address, same->result(0));
  }
}

/// The item has the number of elements, and nothing has their length.
void refuseUnknownLength(Operation &item) {
  const Operation *variable = item.operand(0).getDefiningOp();
  static const llvm::Regex type(R"(^!fir.ref<!fir.array<[^!]*!fir.char<[0-9],\?>)");
  if (variable != nullptr && variable->is("hlfir.declare") &&
      type.match(item.operand(0).typeText()))
    ompspirv::refuse(item.result(0).users().front()->place(),
                     "flang cannot map '" + item.attribute("name") +
                         "', whose length is not constant. Give the array an assumed shape");
}

} // namespace

llvm::SmallVector<Operation *> ompspirv::itemsOf(Operation &owner) {
  llvm::SmallVector<Operation *> items;
  for (const mlir::Value operand : owner.operands())
    if (Operation *item = operand.getDefiningOp(); item != nullptr && item->is("omp.map.info"))
      items.push_back(item);
  return items;
}

mlir::TypeAttr ompspirv::withWholeTexts(mlir::TypeAttr type) {
  static const llvm::Regex text(R"(^(!fir.array<[0-9x]*)?(!fir.char<[0-9](,[0-9]+)?>)(>?)$)");
  const std::string printed = type.text();
  if (!text.match(printed))
    return type;
  return {mlir::parseAttribute(text.sub(R"(\1tuple<\2>\4)", printed), type.getContext())};
}

void ompspirv::repairMapOperations(Operation &module) {
  for (Operation *variable : module.inside("hlfir.declare"))
    if (StringRef(variable->attribute("fortran_attrs")).contains("optional"))
      optionalNames.insert(variableName(variable->attribute("uniq_name")));
  for (Operation *procedure : module.inside("func.func"))
    askArgumentsForPresence(*procedure);
  for (Operation *region : module.inside("omp.target"))
    dropCopiesOfMapped(*region);
  for (Operation *item : module.inside("omp.map.info"))
    if (!item->result(0).users().empty()) {
      refuseUnknownLength(*item);
      hideDescriptors(*item);
    }
  for (Operation *update : module.inside("omp.target_update"))
    markItemsOnTheWay(*update);
  Mappers mappers;
  for (Operation *mapper : module.inside("omp.declare_mapper"))
    mappers[mapper->attribute("sym_name")] = mapper;
  for (Operation *mapper : module.inside("omp.declare_mapper"))
    markPointers(*mapper, mappers);
}

/// Flang calls this when it has added a variable's allocatable components to its item, and would
/// then map nothing else of the variable.
void MapInfoOp::setPartialMap(bool isPartial) {
  if (!isPartial)
    reinterpret_cast<void (*)(MapInfoOp *, bool)>(ompspirv::findStock())(this, isPartial);
}
