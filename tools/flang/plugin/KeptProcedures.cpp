// Flang drops from the device's code each procedure that no region calls, together with all its
// uses. It overlooks procedures that are passed as arguments or assigned to pointers, and the code
// that sets up, copies and combines private variables.
#include "Mlir.h"

namespace ompspirv {
namespace {

using mlir::Operation;

void declareTarget(Operation &function) {
  if (!function.attribute("omp.declare_target").empty())
    return;
  std::string text = function.discardableAttributes.text();
  text.insert(1, "omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = "
                 "(to), automap = false>" +
                     std::string(text == "{}" ? "" : ", "));
  function.setAttrs({mlir::parseAttribute(text, function.location.getContext())});
}

} // namespace

void keepProcedures(Operation &module) {
  StringMap<Operation *> functions;
  SetVector<Operation *> deviceCode(from_range, module.inside("omp.target"));
  for (Operation *function : module.inside("func.func")) {
    functions[function->attribute("sym_name")] = function;
    const std::string declared = function->attribute("omp.declare_target");
    if (!declared.empty() && !StringRef(declared).contains("(host)"))
      deviceCode.insert(function);
  }
  for (const StringRef kind : {"omp.private", "omp.declare_reduction"})
    deviceCode.insert_range(module.inside(kind));
  if (offloadsConcurrentLoops())
    deviceCode.insert_range(module.inside("fir.do_concurrent"));
  for (size_t next = 0; next < deviceCode.size();)
    for (Operation *user : deviceCode[next++]->inside()) {
      const bool isCall = user->is("fir.call");
      if (!isCall && !user->is("fir.address_of"))
        continue;
      if (Operation *function = functions.lookup(user->attribute(isCall ? "callee" : "symbol"));
          function != nullptr && deviceCode.insert(function))
        declareTarget(*function);
    }
}

} // namespace ompspirv
