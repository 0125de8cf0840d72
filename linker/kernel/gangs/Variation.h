// How each value of a gang differs from lane to lane. One that is the same in all stays scalar. An
// address that grows by its element's size can be loaded as one vector.
#pragma once

#include "kernel/gangs/Gang.h"

namespace ompspirv {

/// A lane has the first lane's value plus its own number times `size`. That may rest on a
/// condition, such as that an index does not wrap round, which is then tested at run time.
struct Step {
  enum class Needs : uint8_t {
    Nothing,
    SameHighBits, ///< The first operand's lanes agree in all but their `lowBits` lowest bits.
    NoSignedWrap,
    SameQuotient,
    SameScaledQuotient, ///< Likewise, for a `ScaledQuotient`.
  };

  int64_t size = 0;
  Needs needs = Needs::Nothing;
  unsigned lowBits = 0;
};

/// `number * reciprocal >> shift`, which is how a thread finds its row in a team.
struct ScaledQuotient {
  Value *number;
  Value *reciprocal;
  unsigned shift;
};

class Variation {
public:
  /// Across the team, a value is uniform only if it is the same in every gang.
  enum class Across : uint8_t { Lanes, Team };

  explicit Variation(const Gang &gang, Across across = Across::Lanes);

  [[nodiscard]] bool isUniform(const Value *value) const { return !varying.contains(value); }
  /// A uniform value has steps of 0.
  [[nodiscard]] std::optional<Step> stepOf(const Value *value) const;
  /// Whether lanes may take different ways at the block's end.
  [[nodiscard]] bool diverges(const BasicBlock *block) const;
  /// The branch whose lanes meet again at the block, if they may have taken different ways.
  [[nodiscard]] const BranchInst *divergenceEndingAt(const BasicBlock *block) const;
  /// Whether every thread that runs the function runs the block equally often.
  [[nodiscard]] bool isRunByAll(const BasicBlock *block) const;
  /// Each block comes after those that dominate it.
  [[nodiscard]] ArrayRef<BasicBlock *> blocks() const { return order; }

  const DominatorTree tree;
  const LoopInfo loops;

private:
  void visit(Instruction &instruction);
  void visit(PHINode &phi);
  void note(const Value *value, std::optional<Step> step);

  const Gang &gang;
  Across across;
  SmallVector<BasicBlock *> order;
  DenseMap<const BasicBlock *, const BranchInst *> branchByJoin;
  DenseSet<const Value *> visited;
  DenseMap<const Value *, std::optional<Step>> varying;
  bool changed = false;
};

/// Nothing unless the number has steps and the reciprocal is uniform.
std::optional<ScaledQuotient> asScaledQuotient(const Instruction &instruction,
                                               const Variation &variation);

/// From the first lane's values, whether an instruction's own condition holds.
Value *emitStepCondition(IRBuilderBase &builder, Instruction &instruction,
                         const Variation &variation, unsigned width);

/// How a gang runs an instruction that is not uniform.
enum class Treatment : uint8_t { Vector, Access, WarpOperation, LaneByLane };
Treatment treatmentOf(const Instruction &instruction, const Variation &variation);
/// Whether it can have a vector of that type.
bool hasVectorsOf(const Type *type);

} // namespace ompspirv
