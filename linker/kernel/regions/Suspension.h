// Cutting a function at calls, so that it can be left there and entered again later.
#pragma once

#include "support/Calls.h"

namespace ompspirv {

/// Metadata that goes from a saved value to the local that holds it.
inline constexpr StringLiteral savedValueNote = "omp-spirv-saved";

struct Suspension {
  CallInst *call;     ///< The last instruction of its block, before a jump to `resume`.
  BasicBlock *resume; ///< Reads nothing computed before it, except through locals and the entry.
};

struct Suspensions {
  SmallVector<Suspension> points;
  /// New locals that are dead at every point. All other locals must outlast a suspension.
  DenseSet<AllocaInst *> temporaries;
};

/// Splits the function after each call, and keeps in locals the values that are needed afterwards.
/// The calls' results must be unused. With `entryRunsAgain`, what can be computed from the
/// parameters alone moves to the entry block instead of being saved.
Suspensions saveLiveValues(Function &function, ArrayRef<CallInst *> calls, bool entryRunsAgain);

/// Moves `value` to the end of the entry block, if it can be computed from the parameters alone.
bool hoistToEntry(Value *value);

struct StateMachine {
  /// Jumps to where a state says. The caller must give it the state as its condition, and add a
  /// branch to its block.
  SwitchInst *dispatch;
  /// The state to go on from. Each suspension and return jumps to its block, which the caller must
  /// give a terminator.
  PHINode *nextState;
};

/// `states` has a number for each point. The calls stay, and the entry block loses its terminator.
StateMachine makeStateMachine(Function &function, const Suspensions &suspensions,
                              ArrayRef<uint32_t> states);

struct Resumable {
  Function *function;
  StateMachine machine;
  /// The locals that must last from one call to the next.
  SmallVector<AllocaInst *> lasting;
};

/// A copy of the region with more parameters: a state, then the caller's own. It
/// runs from that state to its next wait, and gives the new state.
Resumable makeResumable(Function &region, ArrayRef<Type *> ownParameters);

} // namespace ompspirv
