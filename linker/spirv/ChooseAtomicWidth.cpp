// The heap is quickest with 64-bit atomics, and has a second way for devices that lack them. This
// pass keeps the one that the variant needs.
#include "spirv/Legalise.h"

namespace ompspirv {

void chooseAtomicWidth(Unit &unit) {
  const SmallVector<CallInst *> questions = callsTo(*unit.module, primitive::hasWideAtomics);
  if (questions.empty())
    return;
  unit.needsBasicVariant = true;
  for (CallInst *call : questions)
    replaceInstruction(call, ConstantInt::getBool(call->getContext(), !unit.isBasic));
  unit.run("function(sccp,adce),globaldce");
  for (Function &function : *unit.module)
    if (!function.isDeclaration())
      removeUnreachableBlocks(function);
}

} // namespace ompspirv
