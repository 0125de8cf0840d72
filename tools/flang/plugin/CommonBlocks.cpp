// A region's variables may be parts of one global, as in a common block. LLVM folds their constant
// addresses together, and then takes them all to lie in the first variable, which has moved.
#include "Plugin.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ompspirv {
namespace {

struct Address {
  Address(Value *pointer, const DataLayout &layout) {
    APInt bytes(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
    global = dyn_cast<GlobalVariable>(
        pointer->stripAndAccumulateConstantOffsets(layout, bytes, /*AllowNonInbounds=*/true));
    offset = bytes.getSExtValue();
  }
  GlobalVariable *global;
  int64_t offset;
};

} // namespace

void CommonVariables::separate(Function &region, ArrayRef<Value *> inputs) {
  const DataLayout &layout = region.getDataLayout();
  const auto addressOf = [&](Value *value) {
    return value->getType()->isPointerTy() ? std::optional(Address(value, layout)) : std::nullopt;
  };
  SetVector<Constant *> globals;
  for (Value *input : inputs)
    if (const std::optional<Address> at = addressOf(input);
        isa<Constant>(input) && at && at->global != nullptr && at->offset != 0)
      globals.insert(at->global);
  if (globals.empty())
    return;
  convertUsersOfConstantsToInstructions(globals.getArrayRef(), &region,
                                        /*RemoveDeadConstants=*/false);

  // An address belongs to the variable that starts last before it.
  SmallVector<std::tuple<Use *, Value *, int64_t>> found;
  for (Instruction &user : instructions(region)) {
    if (const std::optional<Address> own = addressOf(&user); own && globals.contains(own->global))
      continue;
    for (Use &use : user.operands()) {
      const std::optional<Address> at = addressOf(use);
      Value *owner = nullptr;
      int64_t distance = INT64_MAX;
      for (Value *input : at &&globals.contains(at->global) ? inputs : ArrayRef<Value *>())
        if (const std::optional<Address> start = addressOf(input);
            start && start->global == at->global && start->offset <= at->offset &&
            at->offset - start->offset < distance)
          std::tie(owner, distance) = std::pair(input, at->offset - start->offset);
      if (owner != nullptr)
        found.emplace_back(&use, owner, distance);
    }
  }
  for (const auto [use, owner, distance] : found) {
    std::unique_ptr<Argument> &standIn = standIns[owner];
    if (standIn == nullptr)
      standIn = std::make_unique<Argument>(owner->getType());
    auto *user = cast<Instruction>(use->getUser());
    auto *phi = dyn_cast<PHINode>(user);
    IRBuilder<> builder(phi != nullptr ? phi->getIncomingBlock(*use)->getTerminator() : user);
    Value *address = distance == 0
                         ? standIn.get()
                         : builder.CreatePtrAdd(standIn.get(), builder.getInt64(distance));
    Value *old = *use;
    use->set(builder.CreateAddrSpaceCast(address, old->getType()));
    RecursivelyDeleteTriviallyDeadInstructions(old);
  }
}

void CommonVariables::resolve(Value *input, Value *variable) {
  if (const auto standIn = standIns.find(input); standIn != standIns.end())
    standIn->second->replaceAllUsesWith(variable);
}

} // namespace ompspirv
