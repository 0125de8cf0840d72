// The lanes of a gang make a check of -fsanitize=address one by one only if some address lies
// outside the range that the last such check found.
#include "checks/Checks.h"
#include "kernel/gangs/Widener.h"

namespace ompspirv {

void Widener::widenCheck(CallInst &call) {
  const Check check{&call};
  if (!isa<ConstantInt>(check[Check::Bytes]))
    return runLaneByLane(call);
  Value *pointer = check[Check::Pointer];
  ConstantInt *cache = builder.getInt32(
      checkCaches.try_emplace(getUnderlyingObject(pointer), checkCaches.size()).first->second);
  call.setMetadata(cacheNote, MDNode::get(call.getContext(), ConstantAsMetadata::get(cache)));
  const auto emitCached = [&](bool wantsCount) {
    return emitCall(builder, primitive::checkedRange,
                    {cache, check[Check::Bytes], check[Check::Kind], builder.getInt1(wantsCount)});
  };
  Value *begin = emitCached(false);
  Value *starts = emitCached(true);

  Value *misses = nullptr;
  if (const std::optional<Step> step = variation.stepOf(pointer)) {
    Value *first = builder.CreateSub(builder.CreatePtrToInt(pointer, begin->getType()), begin);
    Value *last = builder.CreateAdd(first, builder.getInt64(step->size * (gang.width - 1)));
    misses =
        builder.CreateOr({builder.CreateICmpUGE(first, starts), builder.CreateICmpUGE(last, starts),
                          builder.CreateNot(hasSteps(pointer))});
  } else {
    misses = emitAnyLane(forEachPart([&](unsigned part) {
      Value *offsets = builder.CreateSub(wide(pointer, part), emitRamp(builder, begin, 0));
      return builder.CreateLogicalAnd(mask.lanes[part],
                                      builder.CreateICmpUGE(offsets, emitRamp(builder, starts, 0)));
    }));
  }
  // An idle lane's address may be poison.
  call.moveBefore(emitRareBranch(builder, builder.CreateFreeze(misses))->getIterator());
  runLaneByLane(call);
}

} // namespace ompspirv
