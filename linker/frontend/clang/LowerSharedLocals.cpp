// Clang moves a local with an `allocate` directive off the stack, and without our plugin also every
// local that another thread might see. Here they become locals again, so that most are optimised
// away; PlaceMemory.cpp decides later which really are shared.
#include "frontend/clang/Clang.h"

#include <llvm/IR/ReplaceConstant.h>

namespace ompspirv {
namespace {

constexpr uint64_t promisedAlignment = 16;
constexpr uint32_t firstUserVariable = 16;

void restoreLocals(Module &module) {
  for (CallInst *release : callsTo(module, "__kmpc_free_shared"))
    release->eraseFromParent();
  for (CallInst *call : callsTo(module, "__kmpc_alloc_shared")) {
    IRBuilder<> builder(call);
    const auto *bytes = dyn_cast<ConstantInt>(call->getArgOperand(0));
    AllocaInst *local = bytes != nullptr
                            ? createLocal(*call->getFunction(), bytes->getZExtValue(), Align())
                            : builder.CreateAlloca(builder.getInt8Ty(), call->getArgOperand(0));
    // The local's type is not known here. A size is a multiple of its type's alignment, so the
    // largest power of two that divides it is enough.
    const uint64_t natural =
        bytes != nullptr ? MinAlign(bytes->getZExtValue(), scratchAlignment) : 1;
    local->setAlignment(Align(std::max(natural, promisedAlignment)));
    replaceInstruction(call, local);
  }
}

/// A local with an `allocate` directive arrives as a global that starts undefined, whatever its
/// allocator.
bool isAllocatedLocal(const GlobalVariable &variable) {
  return variable.hasLocalLinkage() && variable.hasInitializer() &&
         isa<UndefValue>(variable.getInitializer()) && !variable.isConstant();
}

void replaceVariable(GlobalVariable &variable, uint32_t id, const FunctionSet &bareBodies) {
  convertUsersOfConstantsToInstructions({&variable});
  MapVector<Function *, SmallVector<Use *>> uses;
  for (Use &use : variable.uses())
    if (auto *user = dyn_cast<Instruction>(use.getUser()))
      uses[user->getFunction()].push_back(&use);
  const DataLayout &layout = variable.getDataLayout();
  const Align alignment = layout.getPreferredAlign(&variable);
  for (auto &[function, usesInFunction] : uses) {
    IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    // A bare kernel has no serial part, so this is its only way to declare team memory.
    const bool isTeamVariable = variable.getAddressSpace() == LocalSpace || uses.size() > 1 ||
                                bareBodies.contains(function);
    Value *address = nullptr;
    if (variable.isDeclaration()) // HIP's `extern __shared__`.
      address = emitCall(builder, primitive::dynamicTeamMemory);
    else if (isTeamVariable)
      address = emitCall(builder, primitive::teamVariable,
                         {builder.getInt32(id),
                          builder.getInt64(layout.getTypeAllocSize(variable.getValueType())),
                          builder.getInt64(alignment.value())});
    else
      address = createLocal(*function, variable.getValueType(), alignment);
    address = builder.CreateAddrSpaceCast(address, variable.getType());
    for (Use *use : usesInFunction)
      use->set(address);
  }
}

FunctionSet reachedFromBareKernels(const Program &program) {
  FunctionSet reached;
  for (const KernelSource &kernel : program.kernels)
    if (kernel.description.bare)
      reached.insert(kernel.entry);
  return withCallees(reached);
}

} // namespace

void lowerSharedLocals(Program &program) {
  restoreLocals(*program.module);
  const FunctionSet bareBodies = reachedFromBareKernels(program);
  uint32_t id = firstUserVariable;
  for (GlobalVariable &variable : program.module->globals())
    if (variable.getAddressSpace() == LocalSpace || isAllocatedLocal(variable))
      replaceVariable(variable, id++, bareBodies);
}

} // namespace ompspirv
