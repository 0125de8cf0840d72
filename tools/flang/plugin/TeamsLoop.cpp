// Flang moves the reduction of a `teams loop` out to `teams`. For an array it makes a descriptor
// inside, which it would leave behind.
#include "Mlir.h"

namespace ompspirv {
namespace {

using mlir::Operation;

void moveOutOf(Operation &teams, Operation *operation) {
  if (operation == nullptr || operation->parent() != &teams)
    return;
  for (const mlir::Value operand : operation->operands())
    moveOutOf(teams, operand.getDefiningOp());
  operation->moveBefore(&teams);
}

} // namespace

void hoistReducedDescriptors(Operation &module) {
  for (Operation *loop : module.inside("omp.loop")) {
    Operation &teams = *loop->parent();
    if (!teams.is("omp.teams"))
      continue;
    const SmallVector<mlir::Value> variables = loop->operands();
    const unsigned privates = loop->numbers("operandSegmentSizes").front();
    for (const mlir::Value descriptor : drop_begin(variables, privates))
      if (const Operation *local = descriptor.getDefiningOp();
          local != nullptr && local->is("fir.alloca"))
        for (Operation *user : descriptor.users())
          if (user->is("fir.store"))
            moveOutOf(teams, user);
  }
}

} // namespace ompspirv
