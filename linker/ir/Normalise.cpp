#include "ir/Normalise.h"

#include "support/Calls.h"

#include <llvm/IR/AttributeMask.h>

namespace ompspirv {
namespace {

/// SPIR-V has no `byval`, so the callee makes the copy.
void copyByValueParameters(Function &function) {
  for (Argument &parameter : function.args()) {
    if (parameter.hasByValAttr() && !function.isDeclaration()) {
      AllocaInst *copy =
          createLocal(function, parameter.getParamByValType(), parameter.getParamAlign());
      parameter.replaceAllUsesWith(copy);
      IRBuilder<>(copy->getNextNode())
          .CreateMemCpy(copy, copy->getAlign(), &parameter, parameter.getParamAlign(),
                        sizeOf(*copy));
    }
    if (parameter.hasByValAttr())
      function.removeParamAttrs(
          parameter.getArgNo(),
          AttributeMask(function.getAttributes().getParamAttrs(parameter.getArgNo())));
    parameter.removeAttr(Attribute::StructRet);
  }
}

} // namespace

void normaliseFunction(Function &function) {
  if (function.isIntrinsic())
    return;
  const bool isNoInline = function.hasFnAttribute(Attribute::NoInline) && !function.hasOptNone();
  const bool isAlwaysInline = function.hasFnAttribute(Attribute::AlwaysInline);
  const bool mustProgress = function.mustProgress();
  // What an adapter has noted stays.
  for (const Attribute attribute : function.getAttributes().getFnAttrs())
    if (!attribute.isStringAttribute())
      function.removeFnAttr(attribute.getKindAsEnum());
    else if (!attribute.getKindAsString().starts_with("omp-spirv-"))
      function.removeFnAttr(attribute.getKindAsString());
  function.setCallingConv(CallingConv::SPIR_FUNC);
  function.setPersonalityFn(nullptr);
  setPrimitiveAttributes(function);
  copyByValueParameters(function);
  if (function.isDeclaration())
    return;
  // Any function may reach a barrier; LLVM takes this off again where none does.
  function.setConvergent();
  if (isNoInline || isAlwaysInline)
    function.addFnAttr(isAlwaysInline ? Attribute::AlwaysInline : Attribute::NoInline);
  if (mustProgress)
    function.setMustProgress();

  for (InvokeInst *invoke : instructionsOf<InvokeInst>(function))
    changeToCall(invoke);
  for (CallInst *call : instructionsOf<CallInst>(function)) {
    if (isa<LifetimeIntrinsic>(call)) {
      call->eraseFromParent();
    } else if (!isa<IntrinsicInst>(call) && !call->isInlineAsm()) {
      call->setCallingConv(CallingConv::SPIR_FUNC);
      call->setAttributes({});
      call->setTailCall(false);
    }
  }
  EliminateUnreachableBlocks(function);
}

} // namespace ompspirv
