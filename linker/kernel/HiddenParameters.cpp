#include "kernel/HiddenParameters.h"

namespace ompspirv {
namespace {

/// A primitive with its constant arguments.
struct HiddenValue {
  Function *primitive;
  SmallVector<Value *> arguments;
  SmallVector<CallInst *> calls;
};

SmallVector<HiddenValue> findValues(Module &module, ArrayRef<StringRef> primitives) {
  SmallVector<HiddenValue> values;
  for (const StringRef name : primitives)
    for (CallInst *call : callsTo(module, name)) {
      const SmallVector<Value *> arguments(call->args());
      auto *same = find_if(values, [&](const HiddenValue &value) {
        return value.primitive == call->getCalledFunction() && value.arguments == arguments;
      });
      if (same == values.end())
        same = &values.emplace_back(HiddenValue{call->getCalledFunction(), arguments, {}});
      same->calls.push_back(call);
    }
  return values;
}

} // namespace

void passAsParameters(Module &module, ArrayRef<StringRef> primitives,
                      function_ref<bool(const Function &)> isRoot) {
  const SmallVector<HiddenValue> values = findValues(module, primitives);
  MapVector<Function *, SmallVector<const HiddenValue *>> needs;
  for (const HiddenValue &value : values) {
    FunctionSet callers;
    for (CallInst *call : value.calls)
      callers.insert(call->getFunction());
    for (Function *function : withCallers(callers, isRoot))
      needs[function].push_back(&value);
  }

  DenseMap<std::pair<const Function *, const HiddenValue *>, Value *> available;
  MapVector<Function *, Function *> widened;
  for (const auto &[function, needed] : needs) {
    if (isRoot(*function)) {
      IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      for (const HiddenValue *value : needed)
        available[{function, value}] = emitCall(builder, value->primitive, value->arguments);
      continue;
    }
    SmallVector<Type *> types;
    for (const HiddenValue *value : needed)
      types.push_back(value->primitive->getReturnType());
    Function *moved = moveBody(*function, function->getReturnType(), types);
    for (auto [value, parameter] : zip(needed, drop_begin(moved->args(), function->arg_size())))
      available[{moved, value}] = &parameter;
    widened[function] = moved;
  }

  for (const HiddenValue &value : values)
    for (CallInst *call : value.calls)
      replaceInstruction(call, available.at({call->getFunction(), &value}));
  for (const auto &[old, moved] : widened) {
    for (CallInst *call : callsTo(*old)) {
      SmallVector<Value *> arguments(call->args());
      for (const HiddenValue *value : needs[old])
        arguments.push_back(available.at({call->getFunction(), value}));
      IRBuilder<> builder(call);
      replaceInstruction(call, emitCall(builder, moved, arguments));
    }
    old->eraseFromParent();
  }
  forgetInferredAttributes(module);
}

} // namespace ompspirv
