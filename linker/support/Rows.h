// Puts a new loop round a loop, whose iterations then run in rows. Their order stays the same.
#pragma once

#include "support/Llvm.h"

#include <llvm/Analysis/LoopInfo.h>

namespace ompspirv {

class Rows {
public:
  static bool suit(const Loop &loop);
  /// Whether it is made of the loop's phis by arithmetic that cannot trap.
  static bool canFindFirst(const Loop &loop, const Value *value);

  /// The function is valid again after `endAt`. The loop's analyses are not.
  explicit Rows(Loop &loop);

  /// What it is in the row's first iteration.
  Value *emitFirst(Value *value);
  /// It goes up by 1 in each iteration of a row.
  PHINode *addCounter(Value *first, bool hasNoSignedWrap, bool hasNoUnsignedWrap);
  /// A row ends when the counter would reach `end`, or where the loop did.
  void endAt(PHINode *counter, Value *end);

  /// Its code runs before each row.
  IRBuilder<> atStart;

private:
  Loop &loop;
  BasicBlock *latch;
  BasicBlock *exit;
  BasicBlock *rowStart;
  BasicBlock *rowEnd;
};

} // namespace ompspirv
