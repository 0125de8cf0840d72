// A loop with a check in it cannot be vectorised. But where an access goes in steps, its first and
// last address are known beforehand. If all that lies between them may be used, a copy of the loop
// without that check runs. Otherwise the loop runs as it was, and finds the very iteration.
#include "checks/Checks.h"
#include "support/Loops.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace ompspirv {
namespace {

/// An array's address may itself be loaded in the loop, as in `grid->cells[i]`. Each round deals
/// with one such level.
constexpr unsigned maxRounds = 4;

/// What one round takes out of one loop.
struct Hoisting {
  struct Sweep {
    Check check;
    Value *first;
    Value *last;
  };

  BasicBlock *preheader = nullptr;
  SmallVector<BasicBlock *> blocks; ///< The header comes first.
  SmallVector<Sweep> sweeps;
  Value *wrapsRound = nullptr; ///< Some index does, so the sweeps do not tell.
  SmallVector<LoadInst *> loads;
};

class Planner : public LoopAnalyses {
public:
  explicit Planner(Function &function)
      : LoopAnalyses(function),
        basic(function.getDataLayout(), function, library, assumptions, &tree), aliases(library) {
    aliases.addAAResult(basic);
    aliases.addAAResult(scoped);
    aliases.addAAResult(typed);
  }

  /// It may add instructions, but no branch.
  Hoisting plan(Loop &loop) {
    BasicBlock *latch = loop.getLoopLatch();
    if (!loop.isInnermost() || loop.getLoopPreheader() == nullptr || latch == nullptr ||
        loop.getExitingBlock() != latch)
      return {};
    PredicatedScalarEvolution steps(evolution, loop);
    const SCEV *rounds = steps.getBackedgeTakenCount();
    if (isa<SCEVCouldNotCompute>(rounds))
      return {};

    Hoisting hoisting{loop.getLoopPreheader(), to_vector(loop.blocks())};
    Instruction *end = hoisting.preheader->getTerminator();
    SCEVExpander expander(evolution, "sweep");
    for (Instruction *instruction : onEveryRound(loop)) {
      bool hasMoved = false;
      if (auto *load = dyn_cast<LoadInst>(instruction);
          load != nullptr && load->isSimple() &&
          loop.makeLoopInvariant(load->getPointerOperand(), hasMoved, end, nullptr, &evolution) &&
          !isChangedIn(loop, *load))
        hoisting.loads.push_back(load);
      const Check check{dyn_cast<CallInst>(instruction)};
      if (calleeName(instruction) != primitive::check || !isa<ConstantInt>(check[Check::Bytes]))
        continue;
      Value *pointer = check[Check::Pointer];
      if (loop.makeLoopInvariant(pointer, hasMoved, end, nullptr, &evolution)) {
        hoisting.sweeps.push_back({check, pointer, pointer});
        continue;
      }
      const SCEVAddRecExpr *sweep = steps.getAsAddRec(pointer);
      if (sweep == nullptr || sweep->getLoop() != &loop || !sweep->isAffine())
        continue;
      const SCEV *last = sweep->evaluateAtIteration(rounds, evolution);
      hoisting.sweeps.push_back({check, expander.expandCodeFor(sweep->getStart(), nullptr, end),
                                 expander.expandCodeFor(last, nullptr, end)});
    }
    if (!hoisting.sweeps.empty())
      hoisting.wrapsRound = expander.expandCodeForPredicate(&steps.getPredicate(), end);
    return hoisting;
  }

private:
  /// In the order in which they run.
  SmallVector<Instruction *> onEveryRound(const Loop &loop) {
    SmallVector<Instruction *> found;
    for (DomTreeNode *node = tree.getNode(loop.getLoopLatch()); loop.contains(node->getBlock());
         node = node->getIDom())
      append_range(found, make_pointer_range(reverse(*node->getBlock())));
    std::ranges::reverse(found);
    return found;
  }

  bool isChangedIn(const Loop &loop, const LoadInst &load) {
    return any_of(loop.blocks(), [&](const BasicBlock *block) {
      return aliases.canBasicBlockModify(*block, MemoryLocation::get(&load));
    });
  }

  BasicAAResult basic;
  ScopedNoAliasAAResult scoped;
  TypeBasedAAResult typed{/*UsingTypeSanitizer=*/false};
  AAResults aliases;
};

/// Gives the way into the copy, which nothing takes yet. The loop is in LCSSA form.
BasicBlock *copyLoop(const Hoisting &hoisting, DenseSet<const BasicBlock *> &copied) {
  Function *function = hoisting.preheader->getParent();
  ValueToValueMapTy map;
  BasicBlock *entry = BasicBlock::Create(function->getContext(), "checked", function);
  map[hoisting.preheader] = entry;
  SmallVector<BasicBlock *> copies;
  for (BasicBlock *block : hoisting.blocks)
    map[block] = copies.emplace_back(CloneBasicBlock(block, map, ".checked", function));
  remapInstructionsInBlocks(copies, map);
  BranchInst::Create(copies.front(), entry);
  copied.insert(copies.front());
  for (const auto [block, copy] : zip(hoisting.blocks, copies))
    for (BasicBlock *next : successors(block))
      if (!is_contained(hoisting.blocks, next))
        for (PHINode &phi : next->phis()) {
          Value *value = phi.getIncomingValueForBlock(block);
          phi.addIncoming(map.count(value) != 0 ? &*map[value] : value, copy);
        }
  return entry;
}

void carryOut(const Hoisting &hoisting, BasicBlock *checked, Function *tryRange,
              RangeCaches &caches) {
  IRBuilder<> builder(hoisting.preheader->getTerminator());
  const auto leaveIf = [checked](IRBuilderBase &at, Value *condition) {
    emitRareBranch(at, condition)->setSuccessor(0, checked);
  };
  leaveIf(builder, hoisting.wrapsRound);
  for (const auto &[check, first, last] : hoisting.sweeps) {
    const RangeCaches::Cache cache = caches.of(check);
    Value *one = builder.CreatePtrToInt(first, builder.getInt64Ty());
    Value *other = builder.CreatePtrToInt(last, builder.getInt64Ty());
    IRBuilder<> there(emitRareBranch(
        builder, builder.CreateOr(cache.emitMiss(builder, one), cache.emitMiss(builder, other))));
    Value *lowest = there.CreateBinaryIntrinsic(Intrinsic::umin, one, other);
    Value *highest = there.CreateBinaryIntrinsic(Intrinsic::umax, one, other);
    Value *bytes = there.CreateAdd(there.CreateSub(highest, lowest), check[Check::Bytes]);
    Value *range =
        emitCall(there, tryRange, {lowest, bytes, check[Check::Site], check[Check::Kind]});
    leaveIf(there, there.CreateICmpEQ(range, there.getInt64(checks::refused)));
    cache.emitFill(there, lowest, range);
    check.call->eraseFromParent();
  }
  for (LoadInst *load : hoisting.loads)
    load->moveBefore(builder.GetInsertPoint());
}

void hoistIn(Function &function, Function *tryRange, RangeCaches &caches) {
  DenseMap<const BasicBlock *, BasicBlock *> checkedEntries; // By the fast loop's header.
  DenseSet<const BasicBlock *> checkedHeaders;
  for (unsigned round = 0; round < maxRounds; ++round) {
    SmallVector<Hoisting, 0> hoistings;
    for (Planner planner(function); Loop *loop : planner.loops.getLoopsInPreorder())
      if (!checkedHeaders.contains(loop->getHeader()))
        if (Hoisting hoisting = planner.plan(*loop); !hoisting.sweeps.empty())
          hoistings.push_back(std::move(hoisting));
    if (hoistings.empty())
      return;
    for (const Hoisting &hoisting : hoistings) {
      BasicBlock *&checked = checkedEntries[hoisting.blocks.front()];
      if (checked == nullptr)
        checked = copyLoop(hoisting, checkedHeaders);
      carryOut(hoisting, checked, tryRange, caches);
    }
  }
}

} // namespace

void hoistChecks(Unit &unit, RangeCaches &caches) {
  unit.run("function(loop(loop-rotate),loop-simplify,lcssa)");
  Function *tryRange = unit.extractor.import(service::tryRange);
  for (Function *function : directCallers(*unit.module, {primitive::check}))
    hoistIn(*function, tryRange, caches);
}

} // namespace ompspirv
