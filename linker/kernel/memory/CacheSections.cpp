// A reduction on an array section whose loop only adds to elements needs no copy for each thread.
// The clang plugin has made each addition a primitive. Here a team gets a few copies in team
// memory, and adds them to the original at the region's end. Where that cannot be shown to work,
// each addition goes straight to the original, as an atomic one.
#include "kernel/memory/Memory.h"
#include "kernel/regions/Suspension.h"

#include <llvm/Transforms/Utils/UnifyFunctionExitNodes.h>

#include <map>

namespace ompspirv {
namespace {

/// On a GPU, this still leaves room for eight groups at a time.
constexpr uint64_t gpuCacheBytes = 24 << 10;
constexpr uint64_t cpuCacheBytes = 512 << 10;
/// A team's last step costs as much as many iterations.
constexpr uint32_t iterationsThatRepayACache = 16;

struct Addition {
  CallInst *call;

  /// (kind of element, array, first index, count)
  [[nodiscard]] SmallVector<Value *> section() const {
    return SmallVector<Value *>(drop_end(call->args(), 2));
  }
};

void emitService(Unit &unit, IRBuilderBase &builder, const KnownFunction &service,
                 ArrayRef<Value *> cache, ArrayRef<Value *> more) {
  SmallVector<Value *> arguments(cache);
  append_range(arguments, more);
  Function *body = unit.extractor.import(service, Place::Team);
  inlineCall(emitCoercedCall(builder, body, arguments));
  body->eraseFromParent();
}

void add(Unit &unit, Addition addition, ArrayRef<Value *> cache) {
  IRBuilder<> builder(addition.call);
  emitService(unit, builder, service::addThroughCache, cache,
              SmallVector<Value *>(addition.call->args()));
  addition.call->eraseFromParent();
}

void cacheIn(Unit &unit, Function &region) {
  MapVector<SmallVector<Value *>, SmallVector<Addition>, std::map<SmallVector<Value *>, unsigned>>
      sections;
  isolateEntry(region);
  for (CallInst *call : callsIn(region, primitive::addToSection))
    if (const Addition addition{call}; all_of(addition.section(), hoistToEntry))
      sections[addition.section()].push_back(addition);
  if (sections.empty())
    return;
  // All threads must meet at one barrier there.
  FunctionAnalysisManager none;
  UnifyFunctionExitNodesPass().run(region, none);

  const uint64_t bytes =
      alignDown((unit.isGpu() ? gpuCacheBytes : cpuCacheBytes) / sections.size(), 8);
  Instruction *start = region.getEntryBlock().getTerminator();
  for (const auto &[section, additions] : sections) {
    IRBuilder<> builder(start);
    const std::array<Value *, 2> cache{allocateForTeam(unit, builder, bytes, Align(8)),
                                       builder.getInt64(bytes)};
    emitService(unit, builder, service::clearCache, cache, section);
    for (const Addition addition : additions)
      add(unit, addition, cache);
    builder.SetInsertPoint(instructionsOf<ReturnInst>(region).front());
    emitService(unit, builder, service::flushCache, cache, section);
  }
  unit.hasCostlyTeams = true;
  if (unit.isGpu())
    unit.variant.iterationsPerThread = iterationsThatRepayACache;
}

} // namespace

void cacheSections(Unit &unit) {
  if (callsTo(*unit.module, primitive::addToSection).empty())
    return;
  // A region that is forked again and again would spend its time on the cache.
  const SmallVector<CallInst *> forks = unit.forks();
  if (forks.size() == 1 && unit.plan.regions.size() == 1 &&
      !forks.front()->hasFnAttr(attribute::mayStop) &&
      unit.source.description.distribution != Distribution::AmongTeams &&
      is_contained({&strategy::sharedLoop, &strategy::plainLoop},
                   unit.plan.regions.front().strategy))
    cacheIn(unit, *forks.front()->getCalledFunction());

  LLVMContext &context = unit.module->getContext();
  for (CallInst *call : callsTo(*unit.module, primitive::addToSection))
    add(unit, {call},
        {ConstantPointerNull::get(PointerType::getUnqual(context)),
         ConstantInt::get(Type::getInt64Ty(context), 0)});
}

} // namespace ompspirv
