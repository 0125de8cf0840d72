// Flang has no target for SPIR-V, so device code is compiled for amdgcn. That differs in little but
// its address space for locals.
#include "Plugin.h"
#include "omp-spirv/Flang.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompspirv {
namespace {

constexpr unsigned localsSpace = 5;

Type *plainType(Type *type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == localsSpace
             ? PointerType::getUnqual(type->getContext())
             : type;
}

void retypeSignature(Function &old) {
  FunctionType *type =
      FunctionType::get(plainType(old.getReturnType()),
                        map_to_vector(old.getFunctionType()->params(), plainType), old.isVarArg());
  if (type == old.getFunctionType())
    return;
  Function *function = Function::Create(type, old.getLinkage(), "", old.getParent());
  function->takeName(&old);
  function->copyAttributesFrom(&old);
  function->copyMetadata(&old, 0);
  function->splice(function->begin(), &old);
  for (auto [before, after] : zip(old.args(), function->args())) {
    before.mutateType(after.getType());
    before.replaceAllUsesWith(&after);
  }
  for (User *user : old.users())
    if (auto *call = dyn_cast<CallInst>(user); call != nullptr && call->getCalledOperand() == &old)
      call->mutateFunctionType(type);
  old.replaceAllUsesWith(function);
  old.eraseFromParent();
  if (const std::optional<Function *> renamed = Intrinsic::remangleIntrinsicFunction(function)) {
    function->replaceAllUsesWith(*renamed);
    function->eraseFromParent();
  }
}

void retypeLocals(Function &function) {
  for (Instruction &instruction : instructions(function))
    instruction.mutateType(plainType(instruction.getType()));
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<AddrSpaceCastInst>(instruction) &&
        instruction.getType() == instruction.getOperand(0)->getType()) {
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
}

/// Only names tell these from the program's own instructions, and the linker drops names.
void markReductions(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (isa<StoreInst>(instruction)
            ? instruction.getParent()->getName().starts_with("omp.reduction.init")
            : instruction.getName().starts_with("red.private.value"))
      instruction.setMetadata(flang::reduction, MDNode::get(function.getContext(), {}));
}

/// The data of a `declare target link` variable is behind a pointer. Flang follows that in a
/// region, but not in a procedure.
void followLinks(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    GlobalVariable *link = module.getNamedGlobal(variable.getName().str() + "_decl_tgt_ref_ptr");
    if (link == nullptr)
      continue;
    convertUsersOfConstantsToInstructions({&variable});
    for (Use &use : make_early_inc_range(variable.uses()))
      if (auto *user = dyn_cast<Instruction>(use.getUser())) {
        IRBuilder<> builder(&*user->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        use.set(builder.CreateAddrSpaceCast(builder.CreateLoad(builder.getPtrTy(), link),
                                            variable.getType()));
      }
  }
}

/// Flang gives the device a copy of every variable, which the host never updates unless it is
/// `declare target`. Without the copy, the linker refuses a use.
void dropHostVariables(Module &module) {
  StringSet<> declared;
  if (const NamedMDNode *entries = module.getNamedMetadata("omp_offload.info"))
    for (const MDNode *entry : entries->operands())
      if (const auto *name = dyn_cast<MDString>(entry->getOperand(1)))
        declared.insert(name->getString());
  for (GlobalVariable &variable : module.globals()) {
    const StringRef name = variable.getName();
    if (variable.isDeclaration() || declared.contains(name) || name.starts_with("llvm."))
      continue;
    // A procedure's saved variables go wherever it does; the main program's are `_QFE...`.
    const bool isHosts =
        name.starts_with("_QFE") || variable.hasCommonLinkage() || variable.hasExternalLinkage();
    if (isHosts && !variable.isConstant() && !name.starts_with(".")) {
      variable.setInitializer(nullptr);
      variable.setComdat(nullptr);
      variable.setLinkage(GlobalValue::ExternalLinkage);
    } else if (!variable.hasLocalLinkage()) {
      variable.setVisibility(GlobalValue::HiddenVisibility);
    }
  }
}

} // namespace

void retarget(Module &module) {
  module.setTargetTriple(Triple("spirv64"));
  module.setDataLayout(module.getTargetTriple().computeDataLayout());
  removeFromUsedLists(module, [](Constant *) { return true; });
  for (Function *function : to_vector(make_pointer_range(module)))
    retypeSignature(*function);
  for (Function &function : module) {
    retypeLocals(function);
    markReductions(function);
    if (function.getCallingConv() == CallingConv::AMDGPU_KERNEL)
      function.setCallingConv(CallingConv::SPIR_KERNEL);
    if (!function.isDeclaration())
      function.addFnAttr(flang::compiled);
  }
  followLinks(module);
  dropHostVariables(module);
}

} // namespace ompspirv
