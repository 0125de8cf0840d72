// What must be done to a HIP file while it is still a module of its own. Once files are linked,
// nothing tells its kernels and variables from OpenMP's.
#include "frontend/hip/Hip.h"

#include <llvm/Analysis/ValueTracking.h>

namespace ompspirv {
namespace {

using ThreadBounds = DenseMap<const Function *, uint64_t>;

void allowApproximations(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (isa<FPMathOperator>(instruction)) {
      instruction.setHasApproxFunc(true);
      instruction.setHasAllowReciprocal(true);
    }
}

/// The headers mark `__launch_bounds__` and the fast intrinsics with clang's `annotate`. An entry
/// is (what is marked, text, file, line, arguments).
ThreadBounds takeAnnotations(Module &input) {
  ThreadBounds bounds;
  GlobalVariable *list = input.getNamedGlobal("llvm.global.annotations");
  if (list == nullptr)
    return bounds;
  for (Value *operand : list->getInitializer()->operand_values()) {
    auto *entry = cast<Constant>(operand);
    auto *function = dyn_cast<Function>(entry->getOperand(0)->stripPointerCasts());
    StringRef text;
    if (function == nullptr || !getConstantStringInfo(entry->getOperand(1), text))
      continue;
    if (text == "omp-spirv-approximate")
      allowApproximations(*function);
    if (text == "omp-spirv-thread-bound")
      bounds[function] = cast<GlobalVariable>(entry->getOperand(4))
                             ->getInitializer()
                             ->getAggregateElement(0U)
                             ->getUniqueInteger()
                             .getLimitedValue();
  }
  list->eraseFromParent();
  for (Function &function : input)
    function.removeDeadConstantUsers();
  return bounds;
}

/// As a plain function it is left alone by the clang adapter.
void noteKernel(Function &kernel, uint64_t threadBound) {
  SmallVector<uint64_t> numbers{threadBound};
  for (const Argument &parameter : kernel.args())
    numbers.append({parameter.getPassPointeeByValueCopySize(kernel.getDataLayout()),
                    parameter.getParamAlign().valueOrOne().value()});
  LLVMContext &context = kernel.getContext();
  kernel.setMetadata(
      hipKernelNote,
      MDNode::get(context, ConstantAsMetadata::get(ConstantDataArray::get(context, numbers))));
  kernel.setCallingConv(CallingConv::SPIR_FUNC);
}

/// Unless it is given -fgpu-rdc, HIP keeps each file's device functions apart, so two files may
/// define the same name. A file calls its own, and one that has none calls another's.
void keepToItsFile(Function &function) {
  const std::string name = function.getName().str();
  function.setName(name + ".intern.own");
  function.setVisibility(GlobalValue::DefaultVisibility);
  function.setLinkage(GlobalValue::InternalLinkage);
  GlobalAlias::create(GlobalValue::WeakAnyLinkage, name, &function);
}

void exposeToHost(GlobalVariable &variable) {
  Module &input = *variable.getParent();
  // Clang renames a `static` variable when it meets the host's first use of it. Kernels that come
  // before that use are left with the old name.
  if (const auto [plain, file] = variable.getName().split(".static."); !file.empty())
    if (GlobalVariable *old = input.getNamedGlobal(plain))
      old->replaceAllUsesWith(&variable);
  // Kernels reach a `__managed__` variable through a pointer that the host sets. This is only its
  // initial value, which the host has too.
  if (!variable.getName().ends_with(".managed"))
    variable.setVisibility(GlobalValue::DefaultVisibility);
}

} // namespace

llvm::Error readHipInput(Module &input) {
  const auto mark = find_if(input.globals(), [](const GlobalVariable &variable) {
    return variable.getName().starts_with("__hip_cuid_");
  });
  if (mark == input.global_end())
    return llvm::Error::success();
  mark->setLinkage(GlobalValue::InternalLinkage);

  const ThreadBounds bounds = takeAnnotations(input);
  for (Function &function : input)
    if (function.isDeclaration())
      continue;
    else if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
      noteKernel(function, bounds.lookup(&function));
    else if (function.hasExternalLinkage())
      keepToItsFile(function);
  for (GlobalVariable &variable : input.globals())
    if (variable.isExternallyInitialized())
      exposeToHost(variable);
  return llvm::Error::success();
}

} // namespace ompspirv
