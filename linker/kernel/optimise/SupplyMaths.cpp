// Gives the CPU shape our own maths functions, from deviceRTL/maths. A driver's may be scalar
// underneath, and its vector forms may round differently from its scalar ones, so that a result
// would depend on whether its iteration fell in a vector or in the remainder of a loop.
#include "ir/Builtins.h"
#include "ir/Maths.h"
#include "ir/Normalise.h"
#include "kernel/Unit.h"

#include <llvm/Linker/Linker.h>

namespace ompspirv {
namespace {

/// Halves are computed as floats. The function is only declared, and its name added to `names`.
Value *emitOwn(CallInst &call, const MathsFunction &maths, StringSet<> &names) {
  IRBuilder<> builder(&call);
  const bool isDouble = call.getType()->getScalarType()->isDoubleTy();
  Type *type = isDouble ? call.getType() : call.getType()->getWithNewType(builder.getFloatTy());
  const std::string name =
      concat("__omp_spirv_", maths.name.str(), isDouble ? "_double" : "_float", widthOf(type));
  names.insert(name);
  const SmallVector<Value *> arguments(
      map_range(call.args(), [&](Value *each) { return builder.CreateFPExt(each, type); }));
  return builder.CreateFPTrunc(emitCall(builder, name, type, arguments), call.getType());
}

Value *emitEachLane(CallInst &call, const MathsFunction &maths) {
  IRBuilder<> builder(&call);
  Value *result = PoisonValue::get(call.getType());
  for (unsigned lane = 0; lane < widthOf(call.getType()); ++lane) {
    const SmallVector<Value *> arguments(map_range(call.args(), [&](Value *each) {
      return each->getType()->isVectorTy() ? builder.CreateExtractElement(each, lane) : each;
    }));
    result = builder.CreateInsertElement(
        result, emitBuiltin(builder, "ocl_" + maths.builtin, arguments[0]->getType(), arguments),
        lane);
  }
  return result;
}

} // namespace

void supplyMaths(Unit &unit) {
  if (unit.isGpu())
    return;
  StringSet<> names;
  for (CallInst *call : instructionsOf<CallInst>(*unit.module)) {
    const MathsFunction *maths = findMaths(*call->getCalledFunction());
    if (maths == nullptr)
      continue;
    if (maths->onCpu == MathsFunction::Cpu::Own)
      replaceInstruction(call, emitOwn(*call, *maths, names));
    else if (maths->onCpu == MathsFunction::Cpu::EachLane && call->getType()->isVectorTy())
      replaceInstruction(call, emitEachLane(*call, *maths));
  }
  if (names.empty())
    return;
  if (Linker::linkModules(*unit.module, readLibrary(unit.program, "cpuMaths.bc"),
                          Linker::LinkOnlyNeeded))
    throw Error("cannot link the maths functions");
  for (const StringRef name : names.keys()) {
    Function &function = *unit.module->getFunction(name);
    function.setLinkage(GlobalValue::InternalLinkage);
    normaliseFunction(function);
  }
}

} // namespace ompspirv
