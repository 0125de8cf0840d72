// A gang is 16 or 32 threads with consecutive numbers that a CPU runs as the lanes of vectors, in
// step, much as a GPU runs a warp. Where they branch apart, a mask says which lanes take part.
#pragma once

#include "kernel/Unit.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>

namespace ompspirv {

/// The most that a vector has in SPIR-V. A wider gang keeps each value in several.
inline constexpr unsigned vectorLanes = 16;

/// A copy of a region, with two more parameters: the gang's number and the team's size. It starts
/// as the code of one thread, in the form that `widen` needs.
class Gang {
public:
  /// Gives the address of that many bytes of team memory.
  using Allocator = function_ref<Value *(IRBuilderBase &, uint64_t bytes, Align)>;

  Gang(const Unit &unit, const CallInst &fork, Allocator allocate);
  ~Gang();
  Gang(const Gang &) = delete;
  Gang &operator=(const Gang &) = delete;

  [[nodiscard]] Argument *number() const { return function->getArg(function->arg_size() - 2); }
  [[nodiscard]] Argument *threads() const { return function->getArg(function->arg_size() - 1); }
  [[nodiscard]] unsigned mostGangs() const;
  /// No other core uses such memory, and it has room to spare at both ends.
  [[nodiscard]] bool isInTeamMemory(const Value *pointer) const;

  const Unit &unit;
  const CallInst &fork;
  /// An anonymous region cannot tell that it has one full gang, whatever the launch says.
  bool isWholeTeam;
  /// Its threads count on a warp: they shuffle, vote, or share volatile memory without barriers.
  bool isWarp;
  bool hasBarriers = false;
  /// All of the team's gangs are proved to reach the same barriers, in the same order.
  bool staysTogether = false;
  unsigned width;
  Function *function = nullptr;
  /// The thread's place in the gang. As scalar code it is 0, so that code follows the first lane.
  Instruction *lane = nullptr;
  /// Why the copy could not be given that form.
  Objection objection;
  /// What lanes must run one at a time.
  SmallVector<Function *> sections;

private:
  void bindThread();
};

inline bool isWarpOperation(const CallInst *call) {
  return is_contained(warpPrimitives, calleeName(call));
}
SmallVector<CallInst *> warpOperationsIn(Function &function);

/// Whether the block may run where the program would have skipped it.
bool isHarmless(const BasicBlock &block);
/// Whether the loop has a form that LLVM's own vectoriser takes.
bool needsNoMasks(const Loop &loop, const DominatorTree &tree);

/// Moves what lies between `beginAlone` and `endAlone` into functions. False if they do not pair.
bool outlineSections(Gang &gang);
/// Moves the threads' locals to team memory, side by side.
void placeLocals(Gang &gang, Gang::Allocator allocate);

/// Leaves two kinds of conditional branch. One ends a loop and is its only exit. The other skips
/// some blocks, to a join that only it and the last of them lead to. False if that failed.
bool structure(Function &function);
/// Where all lanes that reach such a branch meet again.
BasicBlock *joinOf(const BranchInst &branch, const LoopInfo &loops);

class Variation;
/// A guess: how many times faster the threads are as a gang.
double estimateGain(const Variation &variation);
/// Sets `staysTogether`, and if so marks the values that all gangs share. Do it before `widen`.
void findWhatGangsShare(Gang &gang);
/// Makes the function run all the gang's threads.
void widen(Gang &gang, const Variation &variation);
/// Runs each of the team's gangs up to its next barrier, again and again until all have ended.
void runGangs(Unit &unit, IRBuilderBase &builder, Gang &gang, ArrayRef<Value *> arguments);

} // namespace ompspirv
