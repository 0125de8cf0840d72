// Most of AMD's atomic instructions do nothing, or the wrong thing, in *fine-grained* memory, which
// the card keeps in step with the host while a kernel runs. So LLVM writes a compare-and-swap loop
// unless it is told that the address is in none. The back end gives programs no such memory, except
// on a card that reaches all of the host's.
#include "native/amdgpu/Amdgpu.h"
#include "support/Calls.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace ompspirv {

void allowNativeAtomics(Module &module, bool reachesHostMemory) {
  LLVMContext &context = module.getContext();
  MDNode *yes = MDNode::get(context, {});
  MDNode *stack = MDBuilder(context).createRange(APInt(32, AMDGPUAS::PRIVATE_ADDRESS),
                                                 APInt(32, AMDGPUAS::PRIVATE_ADDRESS + 1));
  for (Instruction *access : instructionsOf<Instruction>(module)) {
    if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(access))
      continue;
    // `lowerBuiltins` has given addresses on the stack a path of their own.
    access->setMetadata(LLVMContext::MD_noalias_addrspace, stack);
    // As on NVIDIA's cards, an atomic sum of floats may flush subnormal numbers to zero.
    if (access->getType()->isFloatTy())
      access->setMetadata("amdgpu.ignore.denormal.mode", yes);
    if (!reachesHostMemory) {
      access->setMetadata("amdgpu.no.fine.grained.memory", yes);
      access->setMetadata("amdgpu.no.remote.memory", yes);
    }
  }
}

} // namespace ompspirv
