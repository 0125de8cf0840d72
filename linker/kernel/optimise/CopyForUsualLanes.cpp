// A kernel that picks its teams' size when it starts must step through rows by a variable, and ask
// at each wait and each reduction how large its team is. So it gets a copy for each size that it is
// likely to pick, in which the steps are offsets and the questions have gone.
#include "ir/SubGroups.h"
#include "kernel/Unit.h"
#include "kernel/regions/Suspension.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {
namespace {

/// Of all the copies together. A larger kernel gains little, and takes long to build.
constexpr size_t mostInstructions = 3000;

/// Copies all that follows `start`, and gives the copy's first block.
BasicBlock *copyFrom(BasicBlock *start, ValueToValueMapTy &replacements) {
  SmallVector<BasicBlock *> copies;
  for (BasicBlock *block : depth_first(start))
    replacements[block] =
        copies.emplace_back(CloneBasicBlock(block, replacements, "", start->getParent()));
  remapInstructionsInBlocks(copies, replacements);
  return copies.front();
}

} // namespace

void copyForUsualLanes(Unit &unit) {
  auto *lanes = dyn_cast_or_null<Instruction>(unit.plan.lanes);
  const ArrayRef<uint32_t> sizes =
      ArrayRef(unit.plan.usualLanes)
          .take_front(mostInstructions / unit.entry->getInstructionCount());
  if (lanes == nullptr || sizes.empty())
    return;
  removeUnreachableBlocks(*unit.entry);
  SmallVector<Value *> limits =
      to_vector(make_filter_range(unit.plan.threadLimits, [](Value *limit) {
        return !isa<Constant>(limit) && hoistToEntry(limit);
      }));

  BasicBlock *choice = lanes->getParent();
  BasicBlock *general = choice->splitBasicBlock(*lanes->getInsertionPointAfterDef());
  IRBuilder<> builder(choice->getTerminator());
  // Drivers without sub-groups may not take barriers in a branch, and for them the copies fold
  // away.
  Value *isUsual = emitHasSubGroups(builder);
  for (Value *limit : limits)
    isUsual = builder.CreateAnd(isUsual, builder.CreateIsNull(builder.CreateFreeze(limit)));
  SwitchInst *branch =
      builder.CreateSwitch(builder.CreateSelect(isUsual, lanes, builder.getInt32(0)), general);
  branch->getNextNode()->eraseFromParent();

  for (const uint32_t size : sizes) {
    ValueToValueMapTy replacements;
    replacements[lanes] = builder.getInt32(size);
    for (Value *limit : limits)
      replacements[limit] = Constant::getNullValue(limit->getType());
    branch->addCase(builder.getInt32(size), copyFrom(general, replacements));
  }
}

} // namespace ompspirv
