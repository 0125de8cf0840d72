// Flang cuts a region with `workdistribute` into kernels. That is sound for assignments of whole
// arrays, element by element. With descriptors, reductions or scalars, or at -O0, it crashes, reads
// old values, or cuts differently for the host and the device. Such statements run on one thread
// here.
#include "Mlir.h"
#include "tools/flang/Notes.h"

namespace ompspirv {
namespace {

using mlir::Operation;

bool isElemental(Operation *operation) {
  if (any_of(operation->operands(), [](mlir::Value operand) {
        const std::string type = operand.typeText();
        return StringRef(type).contains("!fir.heap<") || StringRef(type).contains("!fir.ptr<");
      }))
    return false;
  if (operation->is("hlfir.assign"))
    return StringRef(operation->operand(1).typeText()).contains("!fir.array<");
  constexpr auto harmless =
      std::to_array<StringRef>({"hlfir.elemental", "hlfir.destroy", "fir.load", "fir.convert",
                                "fir.shape", "arith.constant", "omp.terminator"});
  return operation->within("hlfir.elemental") != nullptr ||
         any_of(harmless, [&](StringRef name) { return operation->is(name); });
}

bool mapsDescriptor(Operation &region) {
  return any_of(region.operands(), [](mlir::Value item) {
    const Operation *definition = item.getDefiningOp();
    const Operation *address = definition != nullptr && definition->is("omp.map.info")
                                   ? definition->operand(0).getDefiningOp()
                                   : nullptr;
    return address != nullptr && address->is("fir.box_addr");
  });
}

void dissolve(Operation &construct) {
  for (Operation *each : construct.inside())
    if (each->parent() == &construct && !each->is("omp.terminator"))
      each->moveBefore(&construct);
  construct.erase();
}

} // namespace

void dissolveUnsoundWorkdistribute(Operation &module) {
  for (Operation *construct : module.inside("omp.workdistribute")) {
    Operation *region = construct->within("omp.target");
    if (region == nullptr ||
        (all_of(construct->inside(), isElemental) && !mapsDescriptor(*region) &&
         !sys::fs::exists(notes::unoptimisedHost(notesFolder()))))
      continue;
    errs() << construct->place()
           << ": warning: this `workdistribute` runs on one thread. Flang can share out only "
              "elemental assignments of whole arrays with an explicit shape, from -O1\n";
    Operation *teams = construct->parent();
    dissolve(*construct);
    dissolve(*teams);
  }
}

} // namespace ompspirv
