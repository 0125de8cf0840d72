#include "ir/Hints.h"

#include "ir/Builtins.h"
#include "support/Calls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

/// Takes how many copies of the body there should be.
constexpr StringLiteral hintName = "omp_spirv_unroll";
/// Stands before an invariant load.
constexpr StringLiteral invariantName = "omp_spirv_invariant";
constexpr const char *unrollCount = "llvm.loop.unroll.count";

std::optional<int> copiesFor(const Loop &loop) {
  // A loop whose iterations overlap already, and its remainder, would only get longer.
  if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable") ||
      getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized"))
    return 1;
  return getOptionalIntLoopAttribute(&loop, unrollCount);
}

void emitHint(Instruction *before, StringRef name, ArrayRef<Value *> arguments = {}) {
  IRBuilder<> builder(before);
  Module &module = *before->getModule();
  Function *hint = module.getFunction(name);
  if (hint == nullptr) {
    hint = createFunction(module, name, builder.getVoidTy(),
                          SmallVector<Type *>(arguments.size(), builder.getInt32Ty()));
    ReturnInst::Create(module.getContext(), &hint->getEntryBlock());
  }
  emitCall(builder, hint, arguments);
}

void writeLoopHints(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    const DominatorTree tree(function);
    for (const LoopInfo loops(tree); const Loop *loop : loops.getLoopsInPreorder()) {
      if (const std::optional<int> copies = copiesFor(*loop))
        emitHint(&*loop->getHeader()->getFirstInsertionPt(), hintName,
                 ConstantInt::get(Type::getInt32Ty(module.getContext()), *copies));
    }
  }
}

void readLoopHints(Module &module) {
  const std::string name = (helperPrefix + hintName).str();
  for (Function *function : directCallers(module, {name})) {
    const DominatorTree tree(*function);
    const LoopInfo loops(tree);
    for (CallInst *hint : callsIn(*function, name)) {
      if (Loop *loop = loops.getLoopFor(hint->getParent()))
        addStringMetadataToLoop(loop, unrollCount, constantArgument(hint, 0));
      hint->eraseFromParent();
    }
  }
}

} // namespace

void writeHints(Module &module) {
  writeLoopHints(module);
  for (LoadInst *load : instructionsOf<LoadInst>(module))
    if (load->hasMetadata(LLVMContext::MD_invariant_load))
      emitHint(load, invariantName);
}

void readHints(Module &module) {
  readLoopHints(module);
  for (CallInst *hint : callsTo(module, (helperPrefix + invariantName).str())) {
    // The back end may have cast the load's pointer in between.
    Instruction *next = hint->getNextNode();
    while (isa<CastInst>(next))
      next = next->getNextNode();
    if (isa<LoadInst>(next))
      next->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(module.getContext(), {}));
    hint->eraseFromParent();
  }
}

} // namespace ompspirv
