#include "frontend/clang/Clang.h"

#include "frontend/FrontEnds.h"

#include <llvm/Demangle/Demangle.h>

namespace ompspirv {
namespace {

/// These match the forms that clang writes, so nothing is optimised before them.
constexpr auto passes = std::to_array<Pass<Program>>({
    {"repair-clang-output", repairClangOutput},
    {"describe-kernels", describeKernels},
    {"lower-shared-locals", lowerSharedLocals},
    {"lower-conditional-lastprivate", lowerConditionalLastprivate},
    {"lower-loops", lowerLoops},
    {"find-anonymous-regions", findAnonymousRegions},
    {"find-anonymous-teams", findAnonymousTeams},
    {"find-collapsed-loops", findCollapsedLoops},
    {"translate-schedules", translateSchedules},
    {"lower-reductions", lowerReductions},
    {"find-reduction-results", findReductionResults},
    {"lower-tasks", lowerTasks},
    {"lower-parallel", lowerParallel},
});

std::optional<std::string> describe(StringRef symbol) {
  constexpr StringLiteral outlined = "_omp_outlined";
  if (const std::optional<RegionName> region = RegionName::parse(symbol))
    return concat("the target region in ", demangle(region->function), " at line ",
                  region->line.str());
  if (symbol.contains(outlined))
    return demangle(symbol.split(outlined).first);
  return std::nullopt;
}

} // namespace

const FrontEnd clangFrontEnd{readClangBodies, describe, passes};

std::optional<RegionName> RegionName::parse(StringRef symbol) {
  if (!symbol.consume_front("__omp_offloading_"))
    return std::nullopt;
  // <device>_<inode>_<function>_l<line>, and more for what was outlined from it.
  symbol = symbol.split("_omp_outlined").first.split('_').second.split('_').second;
  const auto [function, line] = symbol.rsplit("_l");
  return RegionName{function, line.take_while(isDigit)};
}

SmallVector<Value *> storedElements(CallInst *call, Value *array) {
  SmallVector<Value *> elements;
  SmallVector<Value *> addresses{array};
  copy_if(array->users(), std::back_inserter(addresses), IsaPred<GetElementPtrInst>);
  for (Value *address : addresses)
    for (User *user : address->users()) {
      auto *store = dyn_cast<StoreInst>(user);
      if (store == nullptr || store->getPointerOperand() != address)
        continue;
      int64_t offset = 0;
      GetPointerBaseWithConstantOffset(address, offset, call->getDataLayout());
      const size_t index = offset / sizeof(void *);
      elements.resize(std::max(elements.size(), index + 1));
      elements[index] = store->getValueOperand();
    }
  return elements;
}

} // namespace ompspirv
