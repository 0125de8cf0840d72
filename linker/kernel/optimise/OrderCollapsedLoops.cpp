// Neighbouring iterations go to neighbouring GPU threads, or to the lanes of a vector. So of the
// collapsed loops, the one that walks through memory in small steps should vary fastest, and in the
// CPU shape it should be a loop of its own again, free of divisions.
#include "kernel/Unit.h"
#include "kernel/analysis/Strides.h"
#include "support/Loops.h"
#include "support/Rows.h"

#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace ompspirv {
namespace {

/// Levels, from the one that varies slowest to the one that varies fastest.
using Order = SmallVector<unsigned>;

/// A call to the primitive.
struct Counter {
  CallInst *call;

  [[nodiscard]] Value *iteration() const { return call->getArgOperand(0); }
  [[nodiscard]] unsigned level() const { return constantArgument(call, 1); }
  [[nodiscard]] Value *trips(unsigned level) const { return call->getArgOperand(2 + level); }

  /// As the program has it. Loops of one iteration are left out.
  [[nodiscard]] Order writtenOrder() const {
    Order order;
    for (unsigned each = 0; each < maxCollapse; ++each)
      if (const auto *constant = dyn_cast<ConstantInt>(trips(each));
          constant == nullptr || !constant->isOne())
        order.push_back(each);
    return order;
  }

  Value *emit(IRBuilderBase &builder, const Order &order, Value *rest, unsigned wanted) const {
    for (const unsigned each : reverse(order)) {
      Value *count = builder.CreateTrunc(trips(each), rest->getType());
      if (each == wanted)
        return builder.CreateZExt(each == order.front() ? rest : builder.CreateURem(rest, count),
                                  builder.getInt64Ty());
      rest = builder.CreateUDiv(rest, count);
    }
    return builder.getInt64(0);
  }
};

uint64_t scatteredAccesses(const Loop &loop, const LoopInfo &loops, unsigned fastest) {
  return AccessPattern(loop, loops,
                       [fastest](const Instruction &value) { return stepOfLevel(value, fastest); })
      .scattered;
}

/// The last iteration stays the last, which is all that lastprivate needs.
Order chooseOrder(const Loop &loop, const LoopInfo &loops, Order order) {
  const unsigned best = *min_element(reverse(order), [&](unsigned a, unsigned b) {
    return scatteredAccesses(loop, loops, a) < scatteredAccesses(loop, loops, b);
  });
  if (best == order.front())
    std::ranges::reverse(order);
  else
    std::rotate(find(order, best), find(order, best) + 1, order.end());
  return order;
}

bool canRunByRows(const Loop &loop, Counter counter, const Order &order) {
  constexpr uint64_t shortestRow = 8;
  const auto *phi = dyn_cast<PHINode>(withoutCasts(counter.iteration()));
  const auto *length = dyn_cast<ConstantInt>(counter.trips(order.back()));
  return phi != nullptr && phi->getParent() == loop.getHeader() && Rows::suit(loop) &&
         (length == nullptr || length->uge(shortestRow)) &&
         all_of(order, [&](unsigned level) { return loop.isLoopInvariant(counter.trips(level)); });
}

/// For a thread that takes consecutive iterations. The loop also ends with each row, and a new one
/// round it divides once a row.
void runByRows(Loop &loop, ArrayRef<Counter> counters, const Order &order) {
  Rows rows(loop);
  const Counter any = counters.front();
  Value *first = rows.emitFirst(any.iteration());
  Value *length = any.trips(order.back());
  PHINode *column = rows.addCounter(any.emit(rows.atStart, order, first, order.back()), true, true);
  for (const Counter counter : counters)
    replaceInstruction(counter.call,
                       counter.level() == order.back()
                           ? column
                           : counter.emit(rows.atStart, order, first, counter.level()));
  rows.endAt(column, length);
}

SmallVector<Counter> countersIn(Function &function) {
  return to_vector(map_range(callsIn(function, primitive::loopIndex),
                             [](CallInst *call) { return Counter{call}; }));
}

void divideInEachIteration(Counter counter, const Order &order, unsigned bits) {
  IRBuilder<> builder(counter.call);
  Value *iteration = builder.CreateTrunc(counter.iteration(), builder.getIntNTy(bits));
  replaceInstruction(counter.call, counter.emit(builder, order, iteration, counter.level()));
}

/// A GPU divides 64 bits with a branch and a call, across which a short loop's loads cannot
/// overlap. So nests of 2^32 iterations or more get a copy of the loop. False if there is none.
bool setAsideHugeNests(Loop &loop, Counter any, DominatorTree &tree, LoopInfo &loops) {
  constexpr size_t mostInstructions = 150;
  const Order order = any.writtenOrder();
  const auto isConstant = [&](unsigned level) { return isa<Constant>(any.trips(level)); };
  if (!loop.isInnermost() || order.size() < 2 || all_of(order, isConstant) ||
      sum_of(map_range(loop.blocks(), std::mem_fn(&BasicBlock::size))) > mostInstructions ||
      !all_of(order, [&](unsigned level) { return loop.isLoopInvariant(any.trips(level)); }))
    return false;
  Loop *huge = addFallback(loop, tree, loops, [&](IRBuilderBase &builder) {
    Value *count = builder.getInt64(1);
    for (const unsigned level : order)
      count = builder.CreateMul(count, any.trips(level));
    return builder.CreateICmpULE(count, builder.getInt64(UINT32_MAX));
  });
  if (huge != nullptr)
    keepPlain(*huge);
  return huge != nullptr;
}

void orderRegion(Unit &unit, CallInst *fork, const RegionStrategy &strategy) {
  Function &region = *fork->getCalledFunction();
  const SmallVector<Counter> counters = countersIn(region);
  if (counters.empty())
    return;
  DominatorTree tree(region);
  LoopInfo loops(tree);
  Loop *loop = loops.getLoopFor(counters.front().call->getParent());
  Order order = counters.front().writtenOrder();
  // The optimiser may have copied the loop, and the copies must agree on the order.
  const auto isAlike = [&](Counter each) {
    return loop->contains(each.call) && each.iteration() == counters.front().iteration();
  };
  if (loop == nullptr || order.empty() || !all_of(counters, isAlike))
    return;
  loop = loop->getOutermostLoop();
  simplifyLoop(loop, &tree, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
  if (!unit.mayRunInOrder(fork))
    order = chooseOrder(*loop, loops, order);
  if (strategy.isOneLoop && canRunByRows(*loop, counters.front(), order))
    return runByRows(*loop, counters, order);
  if (unit.isGpu() && setAsideHugeNests(*loop, counters.front(), tree, loops))
    for (const Counter counter : counters)
      divideInEachIteration(counter, order, 32);
  for (const Counter counter : countersIn(region))
    divideInEachIteration(counter, order, 64);
}

} // namespace

void orderCollapsedLoops(Unit &unit) {
  for (const auto [fork, choice] : zip(unit.forks(), unit.plan.regions))
    if (fork->hasFnAttr(attribute::anonymous))
      orderRegion(unit, fork, *choice.strategy);
  for (Function &function : *unit.module)
    for (const Counter counter : countersIn(function))
      divideInEachIteration(counter, counter.writtenOrder(), 64);
}

} // namespace ompspirv
