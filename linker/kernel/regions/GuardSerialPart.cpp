// All lanes of a team run its serial part, so that each has the values in its own registers. What
// the serial part does to shared memory must still happen once, and in its turn.
#include "kernel/analysis/Sharing.h"
#include "kernel/regions/Lanes.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace ompspirv {
namespace {

/// What an instruction does to shared memory. Each kind has a bit for the group's local memory and
/// one for all other memory.
struct Touch {
  static constexpr unsigned anywhere = 3;

  unsigned readByAll = 0;
  unsigned writtenByFirst = 0;
  unsigned writtenByAny = 0;

  [[nodiscard]] bool mustWaitFor(const Touch &earlier) const {
    return ((readByAll & (earlier.writtenByFirst | earlier.writtenByAny)) |
            (writtenByFirst & (earlier.readByAll | earlier.writtenByAny)) |
            (writtenByAny & (earlier.readByAll | earlier.writtenByFirst | earlier.writtenByAny))) !=
           0;
  }

  void add(const Touch &other) {
    readByAll |= other.readByAll;
    writtenByFirst |= other.writtenByFirst;
    writtenByAny |= other.writtenByAny;
  }

  bool operator==(const Touch &) const = default;
};

unsigned memoryOf(const Instruction &access) {
  const Value *address = getLoadStorePointerOperand(&access);
  if (address == nullptr)
    return Touch::anywhere;
  const Value *object = getUnderlyingObject(address, /*MaxLookup=*/0);
  if (calleeName(object) == primitive::localMemory)
    return 1;
  return isa<Argument, GlobalVariable>(withoutCasts(object)) ? 2 : Touch::anywhere;
}

class WaitPlacer {
public:
  explicit WaitPlacer(Function &kernel) : order(&kernel) {}

  /// The instructions before which the lanes must wait.
  SetVector<Instruction *> place() {
    while (Instruction *conflict = findConflict())
      waits.insert(conflict);
    return waits;
  }

  DenseMap<const Instruction *, Touch> touches;

private:
  /// Follows what has been touched since the last wait, until that no longer grows.
  Instruction *findConflict() {
    DenseMap<const BasicBlock *, Touch> atEnd;
    for (bool hasGrown = true; std::exchange(hasGrown, false);)
      for (BasicBlock *block : order) {
        Touch pending;
        for (const BasicBlock *before : predecessors(block))
          pending.add(atEnd.lookup(before));
        for (Instruction &instruction : *block) {
          if (waits.contains(&instruction))
            pending = {};
          const Touch touch = touches.lookup(&instruction);
          if (touch.mustWaitFor(pending))
            return &instruction;
          pending.add(touch);
        }
        hasGrown |= std::exchange(atEnd[block], pending) != pending;
      }
    return nullptr;
  }

  ReversePostOrderTraversal<Function *> order;
  SetVector<Instruction *> waits;
};

/// The first lane leaves the result in team memory, where all lanes read it.
void shareResult(Unit &unit, Instruction *write, SerialAccesses &accesses) {
  const DataLayout &layout = write->getDataLayout();
  IRBuilder<> builder(write);
  Value *slot = allocateForPackedTeam(unit, builder, layout.getTypeAllocSize(write->getType()),
                                      layout.getABITypeAlign(write->getType()));
  builder.SetInsertPoint(write->getNextNode());
  LoadInst *result = builder.CreateLoad(write->getType(), slot);
  write->replaceAllUsesWith(result);
  builder.SetInsertPoint(result);
  accesses.writes.push_back(builder.CreateStore(write, slot));
  accesses.reads.push_back(result);
}

void leaveToFirstLane(Unit &unit, Instruction *write) {
  IRBuilder<> builder(write);
  Instruction *end = SplitBlockAndInsertIfThen(
      builder.CreateIsNull(emitLane(builder, unit.plan.lanes)), write, /*Unreachable=*/false);
  BasicBlock *after = write->getParent();
  write->moveBefore(end->getIterator());
  if (write->use_empty())
    return;
  PHINode *result = PHINode::Create(write->getType(), 2, "", after->begin());
  write->replaceAllUsesWith(result);
  for (BasicBlock *before : predecessors(after))
    result->addIncoming(before == write->getParent() ? cast<Value>(write)
                                                     : Constant::getNullValue(write->getType()),
                        before);
}

} // namespace

void guardSerialPart(Unit &unit, const KnownFunction &wait) {
  const ArrayRef<LaneLoop> loops = unit.plan.laneLoops;
  Function &kernel = *unit.entry;
  SerialAccesses accesses(unit, kernel);
  // From where the group's teams meet, the runtime says what each work-item does.
  const SmallVector<CallInst *> meetings = callsIn(kernel, primitive::teamsMeet);
  // Not isPotentiallyReachable, which says yes when it tires.
  DenseSet<const BasicBlock *> afterMeeting;
  for (const CallInst *meeting : meetings)
    for (const BasicBlock *next : successors(meeting->getParent()))
      afterMeeting.insert_range(depth_first(next));
  const auto isExempt = [&](const Instruction *access) {
    return any_of(loops,
                  [access](const LaneLoop &loop) { return is_contained(loop.accesses, access); }) ||
           afterMeeting.contains(access->getParent()) ||
           any_of(meetings, [access](const CallInst *meeting) {
             return meeting->getParent() == access->getParent() && !access->comesBefore(meeting);
           });
  };
  erase_if(accesses.reads, isExempt);
  erase_if(accesses.writes, isExempt);
  for (Instruction *write : to_vector(accesses.writes))
    if (!write->use_empty())
      shareResult(unit, write, accesses);

  WaitPlacer placer(kernel);
  for (const Instruction *read : accesses.reads)
    placer.touches[read].readByAll = memoryOf(*read);
  for (const Instruction *write : accesses.writes)
    placer.touches[write].writtenByFirst = memoryOf(*write);
  for (const CallInst *fork : unit.forks())
    placer.touches[fork].writtenByAny = Touch::anywhere;
  for (const LaneLoop &loop : loops)
    (any_of(loop.accesses, IsaPred<StoreInst>) ? placer.touches[loop.start].writtenByAny
                                               : placer.touches[loop.start].readByAll) =
        Touch::anywhere;
  for (const CallInst *meeting : meetings)
    placer.touches[meeting].readByAll = Touch::anywhere;

  for (Instruction *next : placer.place()) {
    IRBuilder<> builder(next);
    emitLaneService(unit, builder, wait, unit.plan.lanes);
  }
  for (Instruction *write : accesses.writes)
    leaveToFirstLane(unit, write);
}

} // namespace ompspirv
