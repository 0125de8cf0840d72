// Gives the kernel its final parameters, as Launch.h describes them, and with those the addresses
// of the globals.
#include "ir/Builtins.h"
#include "kernel/HiddenParameters.h"
#include "kernel/Unit.h"

#include <llvm/IR/ReplaceConstant.h>

namespace ompspirv {
namespace {

Value *emitAddress(IRBuilderBase &builder, const Program &program, StringRef name) {
  const auto cell = program.globalOffsets.find((name + addressCellSuffix).str());
  const bool hasCell = cell != program.globalOffsets.end();
  Value *place = builder.CreateInBoundsPtrAdd(
      emitFieldPointer(builder, LaunchField::Globals),
      builder.getInt64(hasCell ? cell->second : program.globalOffsets.at(name)));
  if (!hasCell)
    return place;
  return builder.CreateIntToPtr(builder.CreateLoad(builder.getInt64Ty(), place), place->getType());
}

void resolveGlobals(Unit &unit) {
  SmallVector<Constant *> variables;
  for (GlobalVariable &variable : unit.module->globals()) {
    variable.setInitializer(nullptr);
    variables.push_back(&variable);
  }
  convertUsersOfConstantsToInstructions(variables);
  for (Constant *variable : variables) {
    variable->removeDeadConstantUsers();
    DenseMap<Function *, Value *> addresses;
    for (Use &use : make_early_inc_range(variable->uses())) {
      Function *function = cast<Instruction>(use.getUser())->getFunction();
      Value *&address = addresses[function];
      if (address == nullptr) {
        IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        address = builder.CreateAddrSpaceCast(
            emitAddress(builder, unit.program, variable->getName()), variable->getType());
      }
      use.set(address);
    }
    cast<GlobalVariable>(variable)->eraseFromParent();
  }
}

void addParameters(Unit &unit) {
  Module &module = *unit.module;
  std::map<LaunchField, CallInst *> fields;
  for (CallInst *call : callsTo(module, primitive::launchField))
    fields[static_cast<LaunchField>(constantArgument(call, 0))] = call;
  SmallVector<CallInst *> calls(make_second_range(fields));
  unit.variant.launchFields = {make_first_range(fields).begin(), make_first_range(fields).end()};
  calls.append(callsTo(module, primitive::localMemory));
  unit.variant.usesLocalMemory = calls.size() > fields.size();

  SmallVector<Type *> types;
  for (const CallInst *call : calls)
    types.push_back(call->getType());
  Function *old =
      std::exchange(unit.entry, moveBody(*unit.entry, unit.entry->getReturnType(), types));
  for (auto [call, parameter] : zip_equal(calls, drop_begin(unit.entry->args(), old->arg_size())))
    replaceInstruction(call, &parameter);
  old->eraseFromParent();
}

void readGrid(Module &module) {
  for (const auto &[name, builtin] : {std::pair{primitive::workItem, "BuiltInLocalInvocationId"},
                                      std::pair{primitive::groupNumber, "BuiltInWorkgroupId"},
                                      std::pair{primitive::groupCount, "BuiltInNumWorkgroups"}})
    for (CallInst *call : callsTo(module, name)) {
      IRBuilder<> builder(call);
      replaceInstruction(call,
                         builder.CreateTrunc(emitBuiltin(builder, builtin, builder.getInt64Ty(),
                                                         builder.getInt32(0)),
                                             call->getType()));
    }
}

} // namespace

void resolveLaunch(Unit &unit) {
  resolveGlobals(unit);
  passAsParameters(*unit.module,
                   {primitive::launchField, primitive::localMemory, primitive::workItem,
                    primitive::groupNumber, primitive::groupCount},
                   [&unit](const Function &function) { return &function == unit.entry; });
  addParameters(unit);
  readGrid(*unit.module);
}

} // namespace ompspirv
