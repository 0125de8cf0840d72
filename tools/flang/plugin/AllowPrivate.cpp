// Flang takes `private` and `firstprivate` on `target` only under an option. The same option has
// its semantic analysis make scalars firstprivate, even some that a `map` clause names, whose
// results are then lost. So it is set when that is over, as flang starts on the module.
#include "Mlir.h"

#include <llvm/Support/CommandLine.h>

using namespace llvm;

mlir::ModuleOp mlir::ModuleOp::create(Location place, std::optional<StringRef> name) {
  if (cl::Option *option =
          cl::getRegisteredOptions().lookup("enable-delayed-privatization-staging"))
    static_cast<cl::opt<bool> *>(option)->setValue(true);
  return reinterpret_cast<decltype(&create)>(ompspirv::findStock())(place, name);
}
