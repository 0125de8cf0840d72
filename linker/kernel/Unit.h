// The passes over one kernel in one shape. Pipeline.cpp gives their order, and each file its
// reason.
#pragma once

#include "kernel/Extractor.h"
#include "kernel/Plan.h"
#include "program/Program.h"
#include "spirv/Features.h"

namespace ompspirv {

/// The name of a unit's entry point, until `tidyForDrivers` gives it the kernel's own.
inline constexpr StringLiteral unitEntry = "omp_spirv_kernel";

/// What carries out shuffles and ballots.
enum class Warps : uint8_t { InMemory, OfDevice, OfGangs };

/// Metadata of a ballot that stands for `primitive::activeLanes`.
inline constexpr StringLiteral activeLanesNote = "omp-spirv-active-lanes";

/// One kernel in one shape, as a module of its own.
struct Unit {
  /// Copies the kernel out of the program.
  Unit(const Program &program, const KernelSource &source, Shape shape,
       Warps warps = Warps::InMemory);
  /// For a kernel that has a module already.
  Unit(const Program &program, const KernelSource &source, Shape shape, std::unique_ptr<Module> own,
       Warps warps = Warps::InMemory);

  [[nodiscard]] bool isGpu() const { return variant.shape == Shape::Gpu; }
  [[nodiscard]] bool hasWarps() const { return variant.needsWarps; }
  /// The calls to regions. All are in `entry` once `inlineWaits` has run.
  [[nodiscard]] SmallVector<CallInst *> forks() const;
  [[nodiscard]] bool isRoot(const Function &function) const {
    return &function == entry || function.hasFnAttribute(attribute::region);
  }
  [[nodiscard]] SmallVector<CallInst *> readsOf(LaunchField field) const;
  [[nodiscard]] bool reads(LaunchField field) const { return !readsOf(field).empty(); }
  /// Each group has scratch memory or work of its own, so there should be no more than run at a
  /// time.
  [[nodiscard]] bool needsFewGroups() const;
  /// Whether the program may have asked that the region get only one thread.
  [[nodiscard]] bool mayHaveOneThread(CallInst *fork) const;
  /// The same, and that thread may get all the iterations of the region's loop.
  [[nodiscard]] bool mayRunInOrder(CallInst *fork) const;
  void run(StringRef pipeline) const;
  /// Carries on with a copy of the module, taken earlier.
  void adopt(std::unique_ptr<Module> copy);

  const Program &program;
  const KernelSource &source;
  Warps warps;
  std::unique_ptr<Module> module;
  Extractor extractor;
  Function *entry = nullptr;
  Variant variant;
  Plan plan;
  /// Of the variant that is being emitted.
  Features features;
  /// It is one flat loop, of which each thread gets many iterations or ones that loop again, and
  /// their loads can overlap.
  bool threadsRunLong = false;
  /// Each team has work besides its iterations.
  bool hasCostlyTeams = false;
  /// It waits, or keeps locals, in a slow way that a device with warps has no need of.
  bool wouldGainFromWarps = false;
  /// The variant that is being emitted is for devices without generic pointers and 64-bit atomics.
  bool isBasic = false;
  /// A pass has met something that it would change in such a variant.
  bool needsBasicVariant = false;
};

void lowerDynamicAllocas(Unit &unit);
void lowerRecursion(Unit &unit);
void bindThreadLocals(Unit &unit);
void inlineWaits(Unit &unit);
void optimiseForkJoin(Unit &unit);
void yieldInSpinLoops(Unit &unit);
void allowEarlyLeavers(Unit &unit);
void findActiveLanes(Unit &unit);
void lowerStops(Unit &unit);
void settleWaits(Unit &unit);
void passSharedByValue(Unit &unit);
void doubtParallelLoops(Unit &unit);
void chooseTeamSize(Unit &unit);
void reuseUniformLoads(Unit &unit);
/// Makes scalars of the user's own vector types.
void splitUserVectors(Unit &unit);
void alignLocals(Unit &unit);
void planRegions(Unit &unit);
void prepareTeams(Unit &unit);
void cacheSections(Unit &unit);
void placeMemory(Unit &unit);
void orderCollapsedLoops(Unit &unit);
void markIndependentLoops(Unit &unit);
void keepThreadsInStep(Unit &unit);
void coverLoop(Unit &unit);
void lowerForks(Unit &unit);
void copyForUsualLanes(Unit &unit);
void loopOverTeams(Unit &unit);
void optimiseKernel(Unit &unit);
void expandMemoryIntrinsics(Unit &unit);
void splitFlatLoops(Unit &unit);
void guessUnitStrides(Unit &unit);
void vectorise(Unit &unit);
void expandPowers(Unit &unit);
void supplyMaths(Unit &unit);
void approximateMaths(Unit &unit);
void refuseUnsupported(Unit &unit);
void markInvariantLoads(Unit &unit);
void resolveLaunch(Unit &unit);

/// How many iterations of a short loop with these accesses a GPU thread should have in flight.
uint32_t overlapFor(ArrayRef<Instruction *> accesses);

/// What a fork asks for: 0 for all threads, else a number that may be known only at run time.
struct ForkSize {
  explicit ForkSize(CallInst *fork);
  Value *request;
  /// The number that the program named. An anonymous region asks for all, and idles those past it.
  Value *wanted;
};

} // namespace ompspirv
