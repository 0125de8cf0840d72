#include "kernel/Extractor.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {

void markPlaceDependence(Module &program) {
  for (Function *function : withCallers(directCallers(program, {primitive::place})))
    function->addFnAttr(attribute::dependsOnPlace);
}

Function *Extractor::import(StringRef name, Place place) {
  Function *imported = copyOf(*program.getFunction(name), place);
  while (!pending.empty()) {
    const Pending next = pending.pop_back_val();
    fill(*next.original, next.place, *next.copy);
  }
  while (!constants.empty()) {
    const GlobalVariable *original = constants.pop_back_val();
    ValueToValueMapTy map;
    GlobalVariable *copy = kernel->getNamedGlobal(original->getName());
    copy->setInitializer(MapValue(original->getInitializer(), map, RF_None, nullptr, this));
    copy->setLinkage(GlobalValue::AvailableExternallyLinkage);
  }
  for (const auto &[original, standIn] : standIns)
    standIn->eraseFromParent();
  // Later passes change the copies, so a later import must make its own.
  standIns.clear();
  originals.clear();
  copies.clear();
  if (NamedMDNode *units = kernel->getNamedMetadata("llvm.dbg.cu"))
    units->eraseFromParent();
  return imported;
}

Value *Extractor::materialize(Value *value) {
  if (const auto *function = dyn_cast<Function>(value)) {
    if (function->isDeclaration()) {
      auto *declaration =
          cast<Function>(kernel
                             ->getOrInsertFunction(function->getName(), function->getFunctionType(),
                                                   function->getAttributes())
                             .getCallee());
      declaration->setCallingConv(function->getCallingConv());
      return declaration;
    }
    Function *&standIn = standIns[function];
    if (standIn == nullptr) {
      standIn =
          Function::Create(function->getFunctionType(), GlobalValue::ExternalLinkage, "", *kernel);
      originals[standIn] = function;
    }
    return standIn;
  }
  const auto *variable = dyn_cast<GlobalVariable>(value);
  if (variable == nullptr)
    return nullptr;
  // A global is only declared here, since it lives in the buffer of globals. A constant also gets
  // its value, so that loads from it can be folded, unless the host may replace that.
  return kernel->getOrInsertGlobal(variable->getName(), variable->getValueType(), [&] {
    auto *copy =
        new GlobalVariable(*kernel, variable->getValueType(), variable->isConstant(),
                           GlobalValue::ExternalLinkage, nullptr, variable->getName(), nullptr,
                           GlobalValue::NotThreadLocal, variable->getAddressSpace());
    copy->setAlignment(variable->getAlign());
    if (variable->isConstant() && variable->hasInitializer() &&
        !variable->isExternallyInitialized())
      constants.push_back(variable);
    return copy;
  });
}

Function *Extractor::copyOf(const Function &original, Place place) {
  if (original.hasFnAttribute(attribute::region))
    place = Place::Team;
  else if (original.hasFnAttribute(attribute::nested))
    place = Place::Nested;
  else if (!original.hasFnAttribute(attribute::dependsOnPlace))
    place = Place::Serial;
  Function *&copy = copies[{&original, place}];
  if (copy == nullptr) {
    copy = Function::Create(original.getFunctionType(), GlobalValue::InternalLinkage,
                            original.getName(), *kernel);
    pending.push_back({&original, place, copy});
  }
  return copy;
}

void Extractor::fill(const Function &original, Place place, Function &copy) {
  ValueToValueMapTy map;
  for (auto [from, to] : zip(original.args(), copy.args()))
    map[&from] = &to;
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(&copy, &original, map, CloneFunctionChangeType::DifferentModule, returns, "",
                    nullptr, nullptr, this);
  copy.setLinkage(GlobalValue::InternalLinkage);
  copy.removeFnAttr(attribute::dependsOnPlace);

  // Fold the place and shape before following any call. In a region that removes the forks, which
  // could otherwise lead from region to region without end.
  for (const auto &[name, value] :
       {std::pair{primitive::place, static_cast<uint32_t>(place)},
        std::pair{primitive::hasWarps, hasWarps ? 1U : 0U},
        std::pair{primitive::isCpuShape, shape == Shape::Cpu ? 1U : 0U}})
    for (CallInst *call : callsIn(copy, name))
      replaceAndRecursivelySimplify(call, ConstantInt::get(call->getType(), value));
  removeUnreachableBlocks(copy);

  for (CallInst *call : instructionsOf<CallInst>(copy))
    if (const Function *callee = originals.lookup(call->getCalledOperand()))
      call->setCalledFunction(copyOf(*callee, place));
}

} // namespace ompspirv
