// Flang's first run of passes comes when it has lowered the whole file. Variables still have their
// names and types then, and a `do concurrent` is still a loop.
#include "Mlir.h"

using namespace ompspirv;

LogicalResult mlir::PassManager::run(Operation *module) {
  const auto run = reinterpret_cast<LogicalResult (*)(PassManager *, Operation *)>(findStock());
  if (std::exchange(isLowered, true))
    return run(this, module);
  separateRecipeNames(*module);
  copyOutsiders(*module);
  dissolveUnsoundWorkdistribute(*module);
  hoistReducedDescriptors(*module);
  repairComponentPaths(*module);
  repairMapOperations(*module);
  const bool isDevice = module->attribute("omp.is_target_device") == "true";
  if (isDevice) {
    dropUnreadLastValues(*module);
    inlinePrivateAssignments(*module);
    keepProcedures(*module);
    putPrivateArraysOnStack(*module);
  }
  keepDeviceLoopsSerial(*module, isDevice);
  const LogicalResult result = run(this, module);
  if (result.succeeded())
    declareCopiesInLoops(*module);
  return result;
}
