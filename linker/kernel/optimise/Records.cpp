#include "kernel/optimise/Records.h"

#include "support/Calls.h"
#include "support/Loops.h"
#include "support/Optimiser.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <numeric>

namespace ompspirv {
namespace {

constexpr const char *isVectorised = "llvm.loop.isvectorized";

unsigned widthOf(const Type *type) {
  return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1;
}

bool stepsOverRecords(Instruction &access, LoopAnalyses &analyses) {
  const uint64_t members =
      isa<LoadInst, StoreInst>(access) ? analyses.strideOf(access).value_or(0) : 0;
  return members > 1 && members <= mostMembers;
}

SmallPtrSet<const BasicBlock *, 4> findHeaders(Module &module) {
  SmallPtrSet<const BasicBlock *, 4> headers;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    LoopAnalyses analyses(function);
    for (Instruction &access : instructions(function))
      if (const Loop *loop = analyses.loops.getLoopFor(access.getParent());
          loop != nullptr && loop->isInnermost() && stepsOverRecords(access, analyses))
        headers.insert(loop->getHeader());
  }
  return headers;
}

/// The vectoriser loads and stores all members of its iterations as one vector, of 48 bytes say.
/// This cuts such vectors into ones that SPIR-V has.
class Splitter {
public:
  void run(Function &function) {
    SmallVector<Instruction *> replaced;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      for (Instruction &instruction : *block)
        if (split(instruction))
          replaced.push_back(&instruction);
    for (Instruction *old : reverse(replaced))
      if (old->use_empty())
        old->eraseFromParent();
  }

private:
  struct Lane {
    Value *vector = nullptr; ///< Null if its value does not matter.
    int index = PoisonMaskElem;
  };

  static unsigned pieceLength(const Type *type) { return std::gcd(widthOf(type), longestVector); }
  static bool isTooLong(const Value *value) {
    return pieceLength(value->getType()) != widthOf(value->getType());
  }

  Lane laneOf(Value *vector, int index) const {
    const auto found = lanes.find(vector);
    return isa<UndefValue>(vector) ? Lane()
           : found != lanes.end()  ? found->second[index]
                                   : Lane{vector, index};
  }

  static Value *collect(IRBuilderBase &builder, Type *element, ArrayRef<Lane> wanted) {
    SmallSetVector<Value *, 8> sources;
    for (const Lane &lane : wanted)
      if (lane.vector != nullptr)
        sources.insert(lane.vector);
    Value *result = PoisonValue::get(FixedVectorType::get(element, wanted.size()));
    for (Value *source : sources) {
      SmallVector<int> moves;
      SmallVector<int> blend;
      for (const auto [place, lane] : enumerate(wanted)) {
        moves.push_back(lane.vector == source ? lane.index : PoisonMaskElem);
        blend.push_back(static_cast<int>(place + (lane.vector == source ? wanted.size() : 0)));
      }
      result =
          builder.CreateShuffleVector(result, builder.CreateShuffleVector(source, moves), blend);
    }
    return result;
  }

  void splitAccess(IRBuilderBase &builder, Instruction &access) {
    Type *type = getLoadStoreType(&access);
    Type *element = type->getScalarType();
    const int length = static_cast<int>(pieceLength(type));
    for (int first = 0; std::cmp_less(first, widthOf(type)); first += length) {
      const uint64_t offset = first * access.getDataLayout().getTypeAllocSize(element);
      Value *address =
          builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset));
      const Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
      if (isa<StoreInst>(access)) {
        SmallVector<Lane> piece;
        for (int index = 0; index < length; ++index)
          piece.push_back(laneOf(access.getOperand(0), first + index));
        builder.CreateAlignedStore(collect(builder, element, piece), address, alignment);
        continue;
      }
      Value *piece =
          builder.CreateAlignedLoad(FixedVectorType::get(element, length), address, alignment);
      for (int index = 0; index < length; ++index)
        lanes[&access].push_back({piece, index});
    }
  }

  bool split(Instruction &instruction) {
    IRBuilder<> builder(&instruction);
    if (isa<LoadInst, StoreInst>(instruction) &&
        isTooLong(isa<LoadInst>(instruction) ? &instruction : instruction.getOperand(0))) {
      splitAccess(builder, instruction);
      return true;
    }
    auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
    if (shuffle == nullptr || (!isTooLong(shuffle) && !isTooLong(shuffle->getOperand(0))))
      return false;
    const int width = static_cast<int>(widthOf(shuffle->getOperand(0)->getType()));
    SmallVector<Lane> picked;
    for (const int index : shuffle->getShuffleMask())
      picked.push_back(index < 0 ? Lane()
                                 : laneOf(shuffle->getOperand(index / width), index % width));
    if (isTooLong(shuffle))
      lanes[shuffle] = picked;
    else
      shuffle->replaceAllUsesWith(collect(builder, shuffle->getType()->getScalarType(), picked));
    return true;
  }

  DenseMap<const Value *, SmallVector<Lane>> lanes;
};

} // namespace

void vectoriseOverRecords(Module &module, function_ref<void()> vectorise) {
  const auto chosen = findHeaders(module);
  if (chosen.empty())
    return;
  // Joining accesses moves them past others of the same iteration. LLVM checks that this is safe
  // only if it has not been told that the iterations are independent.
  DenseMap<const BasicBlock *, MDNode *> hints;
  forEachLoop(module, [&](Loop &loop) {
    hints[loop.getHeader()] = loop.getLoopID();
    loop.setLoopID(makePostTransformationMetadata(module.getContext(), loop.getLoopID(),
                                                  {attribute::parallelAccesses}, {}));
    if (!chosen.contains(loop.getHeader()))
      addStringMetadataToLoop(&loop, isVectorised, 1);
    loop.getHeader()->getParent()->addFnAttr(joinsAccesses);
  });
  vectorise();
  forEachLoop(module, [&](Loop &loop) {
    const auto old = hints.find(loop.getHeader());
    if (old != hints.end() &&
        !(chosen.contains(loop.getHeader()) && getBooleanLoopAttribute(&loop, isVectorised)))
      loop.setLoopID(old->second);
  });
  for (Function &function : module)
    if (function.hasFnAttribute(joinsAccesses)) {
      function.removeFnAttr(joinsAccesses);
      Splitter().run(function);
    }
}

} // namespace ompspirv
