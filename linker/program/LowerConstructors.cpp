// The constructors and destructors of device globals become two kernels, which the plugin runs when
// it loads and unloads the image.
#include "program/Program.h"

#include <map>

namespace ompspirv {
namespace {

/// Removes the list and gives its functions, lowest priority first.
SmallVector<Function *> takeList(Module &module, StringRef name) {
  GlobalVariable *list = module.getGlobalVariable(name);
  if (list == nullptr)
    return {};
  std::multimap<uint64_t, Function *> ordered;
  for (const Value *operand : list->getInitializer()->operand_values()) {
    const auto *item = cast<Constant>(operand);
    ordered.emplace(cast<ConstantInt>(item->getAggregateElement(0U))->getZExtValue(),
                    cast<Function>(item->getAggregateElement(1)->stripPointerCasts()));
  }
  list->eraseFromParent();
  return SmallVector<Function *>(make_second_range(ordered));
}

void addKernel(Program &program, StringRef name, StringRef location, ArrayRef<Function *> callees) {
  if (callees.empty())
    return;
  Function *entry =
      createFunction(*program.module, name, Type::getVoidTy(program.module->getContext()), {});
  entry->setLinkage(GlobalValue::ExternalLinkage);
  IRBuilder<> builder(&entry->getEntryBlock());
  for (Function *callee : callees)
    emitCoercedCall(builder, callee, {});
  builder.CreateRetVoid();
  program.kernels.push_back({.description = {.name = name.str(),
                                             .location = location.str(),
                                             .entryPoint = name.drop_front(2).str()},
                             .entry = entry});
}

} // namespace

void lowerConstructors(Program &program) {
  Module &module = *program.module;
  addKernel(program, constructorKernel, "the constructors of device globals",
            takeList(module, "llvm.global_ctors"));
  SmallVector<Function *> destructors = takeList(module, "llvm.global_dtors");
  if (!directCallers(module, {"__cxa_atexit", "atexit"}).empty())
    destructors.push_back(declare(module, service::runExitHandlers));
  std::ranges::reverse(destructors);
  addKernel(program, destructorKernel, "the destructors of device globals", destructors);
}

} // namespace ompspirv
