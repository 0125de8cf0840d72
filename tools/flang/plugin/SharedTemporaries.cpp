// Fortran lets each iteration of a `do concurrent` use any variable as a temporary. Flang gives all
// iterations one copy. `AssignedScalars.cpp` repairs that for scalars; this refuses the rest, and
// an optional array's presence, which flang cannot ask for in the loop.
#include "Mlir.h"

namespace ompspirv {
namespace {

using mlir::Operation;

bool isDescriptorLoad(const Operation &operation) {
  return operation.is("fir.load") && (operation.result(0).typeText().starts_with("!fir.box<") ||
                                      operation.result(0).typeText().starts_with("!fir.class<"));
}

/// Whether its result is an address within its first operand.
bool isStep(const Operation &operation) {
  return operation.is("hlfir.designate") || operation.is("fir.box_addr") ||
         isDescriptorLoad(operation);
}

/// What an address lies in.
struct Variable {
  explicit Variable(mlir::Value address) : declaration(address.getDefiningOp()) {
    for (; declaration != nullptr && isStep(*declaration);
         declaration = declaration->operand(0).getDefiningOp())
      if (const std::string name = declaration->attribute("component"); !name.empty())
        components.insert(0, "%" + name);
  }
  [[nodiscard]] bool overlaps(const Variable &other) const {
    return declaration == other.declaration &&
           ((components + "%").starts_with(other.components + "%") ||
            (other.components + "%").starts_with(components + "%"));
  }

  Operation *declaration;
  std::string components;
};

bool assigns(const Operation &operation) {
  return operation.is("hlfir.assign") || operation.is("fir.store");
}

class Loop {
public:
  explicit Loop(Operation &loop) : loop(loop), body(loop.inside()) {
    for (size_t known = -1; std::exchange(known, varying.size()) != varying.size();)
      for (Operation *each : body)
        findVariation(*each);
  }

  /// One that every iteration assigns at the same subscripts, and then reads at such.
  void refuseTemporary() const {
    for (const auto [index, store] : enumerate(body)) {
      if (!store->is("hlfir.assign"))
        continue;
      const Variable variable(store->operand(1));
      const auto isAt = [&](mlir::Value address, bool isVarying) {
        return varies(address) == isVarying && Variable(address).overlaps(variable);
      };
      const auto reads = [&](Operation *each) {
        return !isStep(*each) &&
               any_of(ArrayRef<mlir::Value>(each->operands()).drop_back(assigns(*each) ? 1 : 0),
                      [&](mlir::Value operand) { return isAt(operand, false); });
      };
      if (!isSharedAggregate(variable.declaration) || none_of(drop_begin(body, index + 1), reads) ||
          any_of(body,
                 [&](Operation *each) { return assigns(*each) && isAt(each->operand(1), true); }))
        continue;
      const std::string name = variable.declaration->attribute("uniq_name");
      refuse(store->place(),
             "the iterations of this `do concurrent` would share the temporary '" +
                 StringRef(name).rsplit('E').second + variable.components +
                 "'. Name it in `local`, or declare it in a `block` inside the loop");
    }
  }

  void refusePresence() const {
    for (Operation *each : body)
      if (each->is("fir.is_present") && each->operand(0).typeText().starts_with("!fir.box<"))
        refuse(each->place(), "in a `do concurrent`, flang takes an optional array to be present. "
                              "Call PRESENT before the loop");
  }

private:
  [[nodiscard]] bool isSharedAggregate(Operation *declaration) const {
    if (declaration == nullptr || !declaration->is("hlfir.declare") ||
        loop.isProperAncestor(declaration))
      return false;
    const std::string type = declaration->result(0).typeText();
    return StringRef(type).contains("!fir.array<") || StringRef(type).contains("!fir.type<");
  }

  /// From one iteration to the next. An address varies with its subscripts.
  [[nodiscard]] bool varies(mlir::Value value) const {
    if (const Operation *definition = value.getDefiningOp())
      return varying.contains(definition);
    const Operation *owner = value.getParentBlock()->getParentOp();
    return owner->parent() == &loop || varying.contains(owner);
  }

  [[nodiscard]] bool holdsVarying(mlir::Value value) const {
    return varies(value) || assigned.contains(Variable(value).declaration);
  }

  void findVariation(Operation &operation) {
    const SmallVector<mlir::Value> operands = operation.operands();
    const bool isAddress = isStep(operation) || operation.is("hlfir.declare");
    // A result may come from any of the code inside.
    const bool isChosen =
        operation.regionCount != 0 && operation.resultCount != 0 && !operation.is("fir.do_loop");
    const bool isVarying = isChosen || (isAddress && varies(operands.front())) ||
                           any_of(drop_begin(operands, isAddress ? 1 : 0),
                                  [&](mlir::Value each) { return holdsVarying(each); });
    if (!isVarying)
      return;
    varying.insert(&operation);
    if (assigns(operation) || operation.is("fir.call"))
      for (const mlir::Value address : drop_begin(operands, assigns(operation) ? 1 : 0))
        assigned.insert(Variable(address).declaration);
  }

  Operation &loop;
  SmallVector<Operation *> body;
  DenseSet<const Operation *> varying;
  /// The declarations of the variables whose values may vary.
  DenseSet<const Operation *> assigned;
};

} // namespace

void refuseSharedTemporaries(Operation &loop) {
  const Loop analysed(loop);
  analysed.refuseTemporary();
  analysed.refusePresence();
}

} // namespace ompspirv
