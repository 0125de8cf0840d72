#include "ir/KernelFacts.h"

namespace ompspirv {
namespace {

void forEachFact(auto &kernel, const auto &visit) {
  visit("omp-spirv-thread-bound", kernel.threadBound);
  visit("omp-spirv-bound-is-assumed", kernel.isBoundAssumed);
  visit("omp-spirv-only-forks", kernel.onlyForks);
  visit("omp-spirv-free-geometry", kernel.freeGeometry);
  visit("omp-spirv-anonymous-teams", kernel.teamsAreAnonymous);
  visit("omp-spirv-may-have-one-team", kernel.mayHaveOneTeam);
  visit("omp-spirv-restrict-words", kernel.restrictWords);
  visit("omp-spirv-bare", kernel.description.bare);
  visit("omp-spirv-distribution", kernel.description.distribution);
  visit("omp-spirv-reduction-results", kernel.description.reductionResults);
}

} // namespace

void writeKernelFacts(const KernelSource &kernel, Function &entry) {
  entry.addFnAttr(attribute::kernel);
  forEachFact(kernel, [&](StringRef name, auto value) {
    entry.addFnAttr(name, utostr(static_cast<uint64_t>(value)));
  });
}

std::vector<KernelSource> readKernelFacts(Module &module) {
  std::vector<KernelSource> kernels;
  for (Function &function : module) {
    if (!function.hasFnAttribute(attribute::kernel))
      continue;
    KernelSource &kernel = kernels.emplace_back(KernelSource{.entry = &function});
    kernel.description.name = function.getName();
    kernel.description.location = readableName(function.getName());
    kernel.description.arguments.resize(function.arg_size());
    forEachFact(kernel, [&]<class T>(StringRef name, T &value) {
      value = static_cast<T>(
          function.getFnAttributeAsParsedInteger(name, static_cast<uint64_t>(value)));
    });
  }
  return kernels;
}

} // namespace ompspirv
