// Flang makes a region of every `do concurrent`, even of one in device code, where it then drops
// it.
#include "Mlir.h"

#include <llvm/Support/CommandLine.h>

using mlir::Operation;

namespace ompspirv {
namespace {

constexpr StringLiteral concurrent = "fir.do_concurrent";

cl::opt<bool> offloadsConcurrentLoops("omp-spirv-do-concurrent",
                                      cl::desc("Whether `do concurrent` runs on the device"));

DenseSet<Operation *> serialLoops;

SetVector<Operation *> findDeviceProcedures(Operation &module) {
  StringMap<Operation *> functions;
  SetVector<Operation *> reached;
  for (Operation *function : module.inside("func.func")) {
    functions[function->attribute("sym_name")] = function;
    if (!function->attribute("omp.declare_target").empty())
      reached.insert(function);
  }
  const auto addCallees = [&](Operation *caller) {
    for (Operation *call : caller->inside("fir.call"))
      if (Operation *callee = functions.lookup(call->attribute("callee")))
        reached.insert(callee);
  };
  for_each(module.inside("omp.target"), addCallees);
  for_each(module.inside(concurrent), addCallees);
  // It grows while it is read.
  for (size_t next = 0; next < reached.size();)
    addCallees(reached[next++]);
  return reached;
}

} // namespace

void keepDeviceLoopsSerial(Operation &module, bool isDevice) {
  if (!offloadsConcurrentLoops)
    return;
  for (Operation *loop : module.inside(concurrent))
    if (loop->within("omp.target") != nullptr)
      serialLoops.insert(loop);
    else if (loop->within(concurrent) == nullptr)
      refuseSharedTemporaries(*loop);
  if (!isDevice)
    return;
  // The host may call the procedure too. So one loop becomes its kernel, and a copy stays.
  for (Operation *procedure : findDeviceProcedures(module))
    for (Operation *loop : procedure->inside(concurrent))
      if (!serialLoops.contains(loop) && loop->within(concurrent) == nullptr) {
        Operation *copy = mlir::OpBuilder(loop).clone(*loop);
        serialLoops.insert(copy);
        serialLoops.insert_range(copy->inside(concurrent));
      }
}

} // namespace ompspirv

/// This tells a pass which operations to leave as they are.
void mlir::ConversionTarget::setLegalityCallback(
    OperationName name, const std::function<std::optional<bool>(Operation *)> &isLegal) {
  using Callback = std::remove_cvref_t<decltype(isLegal)>;
  const Callback spares = [isLegal](Operation *loop) {
    return ompspirv::serialLoops.contains(loop) ? true : isLegal(loop);
  };
  reinterpret_cast<void (*)(ConversionTarget *, OperationName, const Callback &)>(
      ompspirv::findStock())(
      this, name, name.storage->text.getValue() == ompspirv::concurrent ? spares : isLegal);
}
