// Flang drops from the device's code each procedure that no region calls, together with its calls.
// It overlooks the code that sets up, copies and combines private variables, which then does
// nothing.
#include "Mlir.h"

namespace ompspirv {

void keepCallsForPrivates(mlir::Operation &module) {
  StringSet<> callees;
  for (const StringRef kind : {"omp.private", "omp.declare_reduction"})
    for (mlir::Operation *recipe : module.inside(kind))
      for (mlir::Operation *call : recipe->inside("fir.call"))
        callees.insert(call->attribute("callee"));
  for (mlir::Operation *function : module.inside("func.func")) {
    if (!callees.contains(function->attribute("sym_name")) ||
        !function->attribute("omp.declare_target").empty())
      continue;
    std::string text = function->discardableAttributes.text();
    text.insert(1, "omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = "
                   "(to), automap = false>" +
                       std::string(text == "{}" ? "" : ", "));
    function->setAttrs({mlir::parseAttribute(text, module.location.getContext())});
  }
}

} // namespace ompspirv
