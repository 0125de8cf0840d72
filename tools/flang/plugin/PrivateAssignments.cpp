// Flang assigns one array to another in a plain loop only if it sees that they lie apart, and it
// does not see that of a thread's private copy. Its routine for the general case needs the heap,
// and keeps both arrays in memory.
#include "Mlir.h"

namespace ompspirv {
namespace {

using mlir::Operation;

/// What holds the storage of a variable or a part of one. Nothing, if a pointer leads there.
std::optional<mlir::Value> findOwner(mlir::Value part) {
  while (!withoutComponents(part.typeText()).contains("!fir.ptr<")) {
    const Operation *step = part.getDefiningOp();
    if (step == nullptr || step->is("fir.alloca") || step->is("fir.address_of"))
      return part;
    if (!step->is("hlfir.designate") && !step->is("hlfir.declare") && !step->is("fir.load") &&
        !step->is("fir.box_addr"))
      break;
    part = step->operand(0);
  }
  return std::nullopt;
}

bool isPrivateCopy(mlir::Value owner) {
  constexpr auto constructs = std::to_array<StringRef>(
      {"omp.teams", "omp.distribute", "omp.parallel", "omp.wsloop", "omp.simd", "omp.loop"});
  return owner.getDefiningOp() == nullptr && any_of(constructs, [&](StringRef name) {
           return owner.getParentBlock()->getParentOp()->is(name);
         });
}

bool hasSidesApart(const Operation &assignment) {
  if (assignment.parent()->is("omp.private"))
    return true;
  const std::optional<mlir::Value> source = findOwner(assignment.operand(0));
  const std::optional<mlir::Value> target = findOwner(assignment.operand(1));
  return source && target && source != target && (isPrivateCopy(*source) || isPrivateCopy(*target));
}

bool isArrayOfNumbers(StringRef type) {
  return type.starts_with("!fir.") && type.contains("!fir.array<") &&
         !type.contains("!fir.type<") && !type.contains("!fir.char<") &&
         !type.contains("!fir.class<");
}

} // namespace

void inlinePrivateAssignments(Operation &module) {
  for (Operation *assignment : module.inside("hlfir.assign")) {
    const mlir::Value source = assignment->operand(0);
    if (!isArrayOfNumbers(source.typeText()) || !assignment->attribute("realloc").empty() ||
        assignment->within("omp.workshare") != nullptr || !hasSidesApart(*assignment))
      continue;
    // Flang takes an expression to be apart from any variable. This one borrows the array's memory.
    mlir::OpBuilder builder(assignment);
    // Its subscripts must start at 1, as they do in a new descriptor.
    const mlir::Value fromOne =
        source.typeText().starts_with("!fir.box<")
            ? fir::ReboxOp::create(builder, assignment->location, source.type(), source, {}, {})
                  .operation->result(0)
            : source;
    const Operation *mustFree =
        mlir::arith::ConstantIntOp::create(builder, assignment->location, 0, 1).operation;
    const Operation *value =
        hlfir::AsExprOp::create(builder, assignment->location, fromOne, mustFree->result(0))
            .operation;
    assignment->replaceUsesOfWith(source, value->result(0));
  }
}

} // namespace ompspirv
