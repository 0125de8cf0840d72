// A GPU can start a load early, and through a faster cache, if it knows that nothing writes there
// during the launch. That holds for constants, and for what a `restrict` parameter points to if the
// kernel only ever loads through it.
#include "kernel/Unit.h"

namespace ompspirv {
namespace {

bool isOnlyLoadedThrough(const Argument &word) {
  SetVector<const Value *> derived;
  derived.insert(&word);
  for (size_t index = 0; index < derived.size(); ++index)
    for (const User *user : derived[index]->users())
      if (isa<IntToPtrInst, AddrSpaceCastInst, GetElementPtrInst, PHINode, SelectInst>(user))
        derived.insert(user);
      else if (!isa<ICmpInst>(user) && !(isa<LoadInst>(user) && cast<LoadInst>(user)->isSimple()))
        return false;
  return true;
}

} // namespace

void markInvariantLoads(Unit &unit) {
  if (!unit.isGpu() || !unit.source.description.bare)
    return;
  DenseSet<const Value *> words;
  for (const Argument &word : unit.entry->args())
    if (word.getArgNo() < 64 && (unit.source.restrictWords >> word.getArgNo() & 1) != 0 &&
        isOnlyLoadedThrough(word))
      words.insert(&word);
  const auto isInvariant = [&](const Value *object) {
    if (const auto *variable = dyn_cast<GlobalVariable>(object))
      return variable->isConstant();
    return isa<IntToPtrInst>(object) && words.contains(cast<User>(object)->getOperand(0));
  };
  for (LoadInst *load : instructionsOf<LoadInst>(*unit.module)) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(load->getPointerOperand(), objects);
    if (load->isSimple() && all_of(objects, isInvariant))
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
  }
}

} // namespace ompspirv
