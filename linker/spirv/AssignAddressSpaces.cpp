// SPIR-V pointers have a storage class and a pointee type, and the back end guesses the latter
// badly across phis, calls and memory. So a pointer crosses those as an integer, and is a pointer
// only along a chain of byte offsets that ends in an access.
#include "spirv/Legalise.h"
#include "spirv/PointerSpaces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/NoFolder.h>

namespace ompspirv {
namespace {

void expandConstantExpressions(Module &module) {
  SmallVector<Instruction *> work = instructionsOf<Instruction>(module);
  while (!work.empty()) {
    Instruction *user = work.pop_back_val();
    auto *phi = dyn_cast<PHINode>(user);
    for (Use &operand : user->operands()) {
      const auto *expression = dyn_cast<ConstantExpr>(operand);
      if (expression == nullptr)
        continue;
      work.push_back(expression->getAsInstruction());
      work.back()->insertBefore(
          (phi != nullptr ? phi->getIncomingBlock(operand)->getTerminator() : user)->getIterator());
      if (phi != nullptr)
        phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), work.back());
      else
        operand.set(work.back());
    }
  }
}

class Rewriter {
public:
  explicit Rewriter(Module &module)
      : module(module), spaces(module), builder(module.getContext()), word(builder.getInt64Ty()) {}

  void run() {
    for (Function &function : make_early_inc_range(module))
      if (!function.isDeclaration() && !originals.contains(&function))
        replaceSignature(function);
    for (const auto &[function, original] : originals)
      for (BasicBlock *block : ReversePostOrderTraversal<Function *>(function))
        for (Instruction *instruction : to_vector(make_pointer_range(*block)))
          if (!prologues.contains(instruction))
            rewrite(*instruction);
    for (const auto &[old, phi] : phis)
      for (const auto [value, block] : zip(old->incoming_values(), old->blocks())) {
        builder.SetInsertPoint(block->getTerminator());
        const int earlier = phi->getBasicBlockIndex(block);
        phi->addIncoming(
            earlier >= 0 ? phi->getIncomingValue(earlier) : address(value, spaces.of(old)), block);
      }
    for (Instruction *instruction : obsolete)
      replaceInstruction(instruction, instruction->use_empty()
                                          ? nullptr
                                          : PoisonValue::get(instruction->getType()));
    for (const auto &[function, original] : originals)
      if (function != original)
        original->eraseFromParent();
  }

private:
  struct Forms {
    Value *pointer;
    Value *integer; ///< The address within its own space.
  };

  Type *withoutPointer(Type *type) const { return type->isPointerTy() ? word : type; }

  void definePointer(const Value *old, Value *pointer) {
    forms[old] = {pointer, builder.CreatePtrToInt(pointer, word)};
  }

  void defineInteger(const Value *old, Value *integer) {
    forms[old] = {builder.CreateIntToPtr(integer, builder.getPtrTy(spaces.of(old))), integer};
  }

  Forms formsOf(const Value *old) {
    // An access through a constant is undefined anyway.
    return isa<Constant>(old)
               ? Forms{ConstantPointerNull::get(builder.getPtrTy(GlobalSpace)), builder.getInt64(0)}
               : forms.at(old);
  }

  /// A global address is its own generic one on every device; private and local ones are not.
  Value *address(const Value *old, Space space) {
    if (spaces.of(old) == space || spaces.of(old) == GlobalSpace)
      return formsOf(old).integer;
    return builder.CreatePtrToInt(
        builder.CreateAddrSpaceCast(formsOf(old).pointer, builder.getPtrTy(space)), word);
  }

  void replaceSignature(Function &old) {
    Function *function = &old;
    if (old.getName() != unitEntry) {
      const auto types = to_vector(map_range(old.getFunctionType()->params(),
                                             [this](Type *type) { return withoutPointer(type); }));
      function =
          Function::Create(FunctionType::get(withoutPointer(old.getReturnType()), types, false),
                           old.getLinkage(), "", module);
      function->takeName(&old);
      function->setCallingConv(old.getCallingConv());
      function->splice(function->end(), &old);
    }
    originals[function] = &old;
    replacements[&old] = function;
    Instruction *first = &function->getEntryBlock().front();
    builder.SetInsertPoint(first);
    for (auto [from, to] : zip(old.args(), function->args())) {
      if (to.getType()->isPointerTy())
        definePointer(&from, &to);
      else if (from.getType()->isPointerTy())
        defineInteger(&from, &to);
      else if (&from != &to)
        from.replaceAllUsesWith(&to);
    }
    for (Instruction &added : make_range(function->getEntryBlock().begin(), first->getIterator()))
      prologues.insert(&added);
  }

  void rewriteLocal(AllocaInst &local) {
    // Whole words, since a narrow atomic works on the word round it.
    const Align alignment = std::max(local.getAlign(), Align(4));
    const uint64_t each = std::min<uint64_t>(alignment.value(), 8);
    Type *type = ArrayType::get(builder.getIntNTy(8 * each),
                                divideCeil(std::max<uint64_t>(sizeOf(local), 1), each));
    definePointer(&local, createLocal(*local.getFunction(), type, alignment));
  }

  void rewriteCall(CallInst &call) {
    const Function *old = call.getCalledFunction();
    SmallVector<Value *> arguments;
    for (const auto [parameter, argument] : zip(old->args(), call.args()))
      arguments.push_back(argument->getType()->isPointerTy()
                              ? address(argument, spaces.of(&parameter))
                              : argument.get());
    Value *result = emitCall(builder, replacements.at(old), arguments);
    if (call.getType()->isPointerTy())
      defineInteger(&call, result);
    else if (!call.use_empty())
      call.replaceAllUsesWith(result);
  }

  void rewriteDefinition(Instruction &old) {
    const Space space = spaces.of(&old);
    if (auto *local = dyn_cast<AllocaInst>(&old)) {
      rewriteLocal(*local);
    } else if (auto *step = dyn_cast<GetElementPtrInst>(&old)) {
      // `inbounds` would let drivers assume that a mapped section's base is inside its block.
      definePointer(step,
                    builder.CreatePtrAdd(formsOf(step->getPointerOperand()).pointer,
                                         emitGEPOffset(&builder, module.getDataLayout(), step)));
    } else if (auto *phi = dyn_cast<PHINode>(&old)) {
      phis.emplace_back(phi, builder.CreatePHI(word, phi->getNumIncomingValues()));
      builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
      defineInteger(phi, phis.back().second);
    } else if (auto *choice = dyn_cast<SelectInst>(&old)) {
      Value *ifTrue = address(choice->getTrueValue(), space);
      defineInteger(choice, builder.CreateSelect(choice->getCondition(), ifTrue,
                                                 address(choice->getFalseValue(), space)));
    } else if (auto *load = dyn_cast<LoadInst>(&old)) {
      defineInteger(load,
                    builder.CreateAlignedLoad(word, formsOf(load->getPointerOperand()).pointer,
                                              load->getAlign(), load->isVolatile()));
    } else if (isa<IntToPtrInst>(old)) {
      defineInteger(&old, builder.CreateZExtOrTrunc(old.getOperand(0), word));
    } else {
      forms[&old] = formsOf(old.getOperand(0));
    }
  }

  /// Gives whether the instruction has been replaced.
  bool rewriteUse(Instruction &user) {
    if (user.getNumOperands() != 0 && user.getOperand(0)->getType()->isPointerTy()) {
      const Value *first = user.getOperand(0);
      if (isa<PtrToIntInst, PtrToAddrInst>(user)) {
        user.replaceAllUsesWith(
            builder.CreateZExtOrTrunc(address(first, GenericSpace), user.getType()));
        return true;
      }
      if (const auto *test = dyn_cast<ICmpInst>(&user)) {
        const Space space = spaces.common(first, test->getOperand(1));
        Value *left = address(first, space);
        user.replaceAllUsesWith(
            builder.CreateICmp(test->getPredicate(), left, address(test->getOperand(1), space)));
        return true;
      }
      if (isa<ReturnInst, StoreInst>(user))
        user.setOperand(0, address(first, isa<StoreInst>(user)
                                              ? GenericSpace
                                              : spaces.of(originals[user.getFunction()])));
    }
    if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(user)) {
      Use &accessed = user.getOperandUse(isa<StoreInst>(user) ? 1 : 0);
      accessed.set(formsOf(accessed).pointer);
    }
    return false;
  }

  void rewrite(Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    auto *call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && replacements.contains(call->getCalledFunction()))
      rewriteCall(*call);
    else if (instruction.getType()->isPointerTy())
      rewriteDefinition(instruction);
    else if (call != nullptr || !rewriteUse(instruction))
      return;
    obsolete.push_back(&instruction);
  }

  Module &module;
  PointerSpaces spaces;
  IRBuilder<NoFolder> builder;
  Type *word;
  DenseMap<const Value *, Forms> forms;
  MapVector<Function *, Function *> originals;
  DenseMap<const Function *, Function *> replacements;
  DenseSet<const Instruction *> prologues;
  SmallVector<std::pair<PHINode *, PHINode *>> phis;
  SmallVector<Instruction *> obsolete;
};

} // namespace

void assignAddressSpaces(Unit &unit) {
  for (Function &function : *unit.module)
    if (!function.isDeclaration())
      removeUnreachableBlocks(function);
  expandConstantExpressions(*unit.module);
  Rewriter(*unit.module).run();
}

} // namespace ompspirv
