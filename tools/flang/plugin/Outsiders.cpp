// A region may use no value from outside it, and flang stops where it has left one. It leaves named
// constants, the shapes of a common block's arrays, and what an internal procedure gets to find its
// host's variables.
#include "Mlir.h"

namespace ompspirv {
namespace {

using mlir::Operation;

bool isConstant(Operation *operation) {
  if (operation == nullptr)
    return false;
  if (operation->is("hlfir.declare"))
    return StringRef(operation->attribute("fortran_attrs")).contains("parameter");
  return operation->is("arith.constant") ||
         ((operation->is("fir.shape") || operation->is("fir.shape_shift")) &&
          all_of(operation->operands(),
                 [](mlir::Value each) { return isConstant(each.getDefiningOp()); }));
}

mlir::Value copyBefore(Operation &user, mlir::Value value) {
  Operation *original = value.getDefiningOp();
  Operation *copy = mlir::OpBuilder(&user).clone(*original);
  for (const mlir::Value operand : original->operands())
    copy->replaceUsesOfWith(operand, copyBefore(*copy, operand));
  return copy->result(value == original->result(0) ? 0 : 1);
}

bool isHostLink(mlir::Value value) {
  return StringRef(value.typeText()).starts_with("!fir.ref<tuple<");
}

class InternalProcedures {
public:
  explicit InternalProcedures(Operation &module) {
    for (Operation *function : module.inside("func.func"))
      functions[function->attribute("sym_name")] = function;
  }

  /// All of a host's procedures start by finding each variable that any of them uses.
  bool usesHost(Operation &call) {
    Operation *procedure = functions.lookup(call.attribute("callee"));
    if (procedure == nullptr)
      return true;
    // One that calls itself finds "no" here.
    if (const auto [known, isNew] = answers.try_emplace(procedure, false); !isNew)
      return known->second;
    const bool isUsed = any_of(procedure->inside(), [&](Operation *each) {
      return any_of(each->operands(), isHostLink) &&
             (each->is("fir.call") ? usesHost(*each) : isNeeded(*each));
    });
    if (!isUsed)
      for (Operation *each : procedure->inside("fir.coordinate_of"))
        if (isHostLink(each->operand(0)))
          links.push_back(each);
    return answers[procedure] = isUsed;
  }

  void stopLookingForHost() {
    for (Operation *link : links)
      eraseWithUsers(*link);
  }

private:
  static SmallVector<Operation *> usersOf(Operation &operation) {
    SmallVector<Operation *> users;
    for (unsigned index = 0; index < operation.resultCount; ++index)
      users.append(operation.result(index).users());
    return users;
  }

  static bool isNeeded(Operation &operation) {
    constexpr auto lookups =
        std::to_array<StringRef>({"fir.coordinate_of", "fir.load", "fir.box_addr", "fir.box_dims",
                                  "fir.box_elesize", "fir.unboxchar", "fir.convert", "fir.shape",
                                  "fir.shape_shift", "fir.shift", "hlfir.declare"});
    return none_of(lookups, [&](StringRef name) { return operation.is(name); }) ||
           any_of(usersOf(operation), [](Operation *user) { return isNeeded(*user); });
  }

  static void eraseWithUsers(Operation &operation) {
    while (!usersOf(operation).empty())
      eraseWithUsers(*usersOf(operation).front());
    operation.erase();
  }

  StringMap<Operation *> functions;
  DenseMap<Operation *, bool> answers;
  SmallVector<Operation *> links;
};

} // namespace

void copyOutsiders(Operation &module) {
  InternalProcedures procedures(module);
  for (Operation *region : module.inside("omp.target"))
    for (Operation *user : region->inside())
      for (mlir::Value value : user->operands()) {
        Operation *owner = value.getParentBlock()->getParentOp();
        if (owner == region || region->isProperAncestor(owner))
          continue;
        if (isConstant(value.getDefiningOp())) {
          user->replaceUsesOfWith(value, copyBefore(*user, value));
        } else if (user->is("fir.call") && isHostLink(value)) {
          if (procedures.usesHost(*user))
            refuse(user->place(), "a region cannot call an internal procedure that uses its "
                                  "host's variables. Pass them as arguments");
          mlir::OpBuilder builder(user);
          user->replaceUsesOfWith(
              value,
              fir::UndefOp::create(builder, user->location, value.type()).operation->result(0));
        }
      }
  procedures.stopLookingForHost();
}

} // namespace ompspirv
