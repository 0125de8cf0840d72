// Clang optimises the host's code in a run of its own, without the source. That run loads this
// library again, as a plugin of LLVM's.
#include "host/HostPasses.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

namespace {

struct HostPass : PassInfoMixin<HostPass> {
  explicit HostPass(void (*change)(Module &)) : change(change) {}

  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) const {
    if (module.getModuleFlag("openmp") == nullptr ||
        module.getModuleFlag("openmp-device") != nullptr)
      return PreservedAnalyses::all();
    change(module);
    return PreservedAnalyses::none();
  }

  void (*change)(Module &);
};

void addPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel) {
    passes.addPass(HostPass(ompspirv::isolateHostVersions));
  });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, ThinOrFullLTOPhase) {
        if (level != OptimizationLevel::O0)
          passes.addPass(HostPass(ompspirv::queueRegions));
      });
}

} // namespace

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "omp-spirv", "1", addPasses};
}
