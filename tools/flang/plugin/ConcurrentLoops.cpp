// Readies each `do concurrent` for the pass that makes a region of it. Flang does that even to one
// in device code, where it then drops the region.
#include "Mlir.h"

#include <llvm/Support/CommandLine.h>

using mlir::Operation;

namespace ompspirv {
namespace {

constexpr StringLiteral concurrent = "fir.do_concurrent";

cl::opt<bool> isOffloaded("omp-spirv-do-concurrent",
                          cl::desc("Whether `do concurrent` runs on the device"));

DenseSet<Operation *> serialLoops;

void refusePresence(Operation &loop) {
  for (Operation *query : loop.inside("fir.is_present"))
    if (query->operand(0).typeText().starts_with("!fir.box<"))
      refuse(query->place(), "in a `do concurrent`, flang takes an optional array to be present. "
                             "Call PRESENT before the loop");
}

/// Flang cannot map a variable such as `a(0:)`. Its descriptor has the lower bounds, so the loop
/// gets that as a plain value.
void passDescriptor(Operation &array, mlir::Value descriptor, Operation &loop) {
  mlir::OpBuilder builder(&loop);
  const std::string symbol = array.attribute("uniq_name");
  const mlir::Location named = mlir::NameLoc::get(
      mlir::StringAttr::get(builder.context, variableName(symbol)), array.location);
  const Operation *same =
      fir::ConvertOp::create(builder, named, descriptor.type(), descriptor).operation;
  for (Operation *user : loop.inside())
    user->replaceUsesOfWith(descriptor, same->result(0));
}

/// Flang maps whatever the loop takes from outside. It crashes on an array's shape, and loses a
/// string's length.
void repairInputs(Operation &user, Operation &loop) {
  for (const mlir::Value input : user.operands()) {
    Operation *definition = input.getDefiningOp();
    if (definition == nullptr || loop.isProperAncestor(definition))
      continue;
    const std::string type = input.typeText();
    if (type.starts_with("!fir.shape") || definition->is("arith.constant")) {
      Operation *copy = mlir::OpBuilder(&user).clone(*definition);
      user.replaceUsesOfWith(input, copy->result(0));
      repairInputs(*copy, loop);
    } else if (definition->is("hlfir.declare") && definition->operands().size() > 1 &&
               definition->operand(1).typeText().starts_with("!fir.shift")) {
      passDescriptor(*definition, input, loop);
    } else if (definition->is("fir.box_dims")) {
      // It would map only one result of each.
      const Operation *copy = mlir::OpBuilder(definition).clone(*definition);
      for (unsigned index = 0; index < definition->resultCount; ++index)
        if (input == definition->result(index))
          user.replaceUsesOfWith(input, copy->result(index));
    } else if (definition->is("hlfir.declare") &&
               definition->numbers("operandSegmentSizes")[2] != 0 &&
               !StringRef(definition->operand(0).typeText()).contains("!fir.box<")) {
      refuse(user.place(),
             "flang cannot give the string '" + variableName(definition->attribute("uniq_name")) +
                 "' to a `do concurrent` on a device. Write the loop with `!$omp target`");
    }
  }
}

} // namespace

bool offloadsConcurrentLoops() { return isOffloaded; }

void keepDeviceLoopsSerial(Operation &module, bool isDevice) {
  if (!isOffloaded)
    return;
  for (Operation *loop : module.inside(concurrent))
    if (loop->within("omp.target") != nullptr) {
      serialLoops.insert(loop);
    } else if (loop->within(concurrent) == nullptr) {
      refusePresence(*loop);
      planSharedTemporaries(*loop);
      for (Operation *user : loop->inside("fir.do_concurrent.loop").front()->inside())
        repairInputs(*user, *loop);
    }
  if (!isDevice)
    return;
  // The host may call the procedure too. So one loop becomes its kernel, and a copy stays.
  for (Operation *procedure : module.inside("func.func"))
    for (Operation *loop : procedure->inside(concurrent))
      if (!procedure->attribute("omp.declare_target").empty() && !serialLoops.contains(loop) &&
          loop->within(concurrent) == nullptr) {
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
