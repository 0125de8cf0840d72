#pragma once

#include <llvm/IR/Function.h>

namespace ompspirv {

/// Gives a function of the new type that has the old one's body, name and attributes, less those of
/// its parameters and result. The caller replaces the old one's parameters and uses.
inline llvm::Function *retype(llvm::Function &old, llvm::Type *result,
                              llvm::ArrayRef<llvm::Type *> parameters) {
  using namespace llvm;
  Function *function = Function::Create(FunctionType::get(result, parameters, false),
                                        old.getLinkage(), "", old.getParent());
  function->copyAttributesFrom(&old);
  function->setAttributes(
      AttributeList::get(old.getContext(), old.getAttributes().getFnAttrs(), {}, {}));
  function->takeName(&old);
  function->splice(function->end(), &old);
  return function;
}

} // namespace ompspirv
