// The last iteration of a `simd` loop copies its counter to the variable outside, which all threads
// share unless a clause says otherwise. That store keeps the loop from running in vectors or on a
// GPU's lanes. It is dropped here if nothing can read the variable.
#include "Mlir.h"

namespace ompspirv {
namespace {

using mlir::Operation;

/// Whether the region has its own copy, which the host never sees.
bool isPassedByValue(Operation &region, StringRef symbol) {
  return any_of(region.operands(), [&](mlir::Value operand) {
    Operation *item = operand.getDefiningOp();
    if (item == nullptr || !item->is("omp.map.info") ||
        !StringRef(item->attribute("map_capture_type")).contains("ByCopy"))
      return false;
    Operation *variable = item->operand(0).getDefiningOp();
    return variable != nullptr && variable->attribute("uniq_name") == symbol;
  });
}

void dropIfUnread(Operation &variable, Operation &region) {
  const std::string symbol = variable.attribute("uniq_name");
  if (!variable.result(1).users().empty() || !isPassedByValue(region, symbol))
    return;
  SmallVector<Operation *> lastValues;
  for (Operation *user : variable.result(0).users())
    if (user->is("hlfir.assign") && user->operand(0) != variable.result(0) &&
        user->within("omp.simd") != nullptr)
      lastValues.push_back(user);
    else if (!StringRef(user->attribute("private_syms")).contains(symbol + "_private_"))
      return;
  for (Operation *copy : lastValues)
    copy->erase();
}

} // namespace

void dropUnreadLastValues(Operation &module) {
  for (Operation *region : module.inside("omp.target"))
    for (Operation *variable : region->inside("hlfir.declare"))
      if (variable->parent() == region && variable->operand(0).getDefiningOp() == nullptr)
        dropIfUnread(*variable, *region);
}

} // namespace ompspirv
