// NVIDIA's and AMD's drivers take no SPIR-V. The Khronos translator reads it back into LLVM IR,
// which is then retargeted and compiled. These are the steps that both vendors take. They handle
// the SPIR-V that the linker writes, not every module.
#pragma once

#include "common/Settings.h"
#include "support/Llvm.h"

#include <llvm/Target/TargetMachine.h>

namespace ompspirv {

/// The file that the setting names, or else the configured one. The error says that `cards` need
/// `what`.
std::string findDependency(const Setting &setting, StringRef configured, StringRef cards,
                           StringRef what);
std::string findLld(StringRef users);

/// The kernel as IR for the machine, with its address spaces and its loops' hints.
std::unique_ptr<Module> readBack(StringRef spirv, const TargetMachine &machine, StringRef cards,
                                 LLVMContext &context);

struct NativeKernel {
  Function *function;
  /// The size of the largest group, if the linker has given one.
  std::optional<uint64_t> mostThreads;
};

/// The new entry point has no local-memory parameter: that memory is the launch's dynamic shared
/// memory.
NativeKernel makeKernel(Module &module, CallingConv::ID convention);

bool callsAnyStartingWith(const Module &module, StringRef prefix);
/// Takes what the module calls from the vendor's bitcode.
void linkMathsLibrary(Module &module, const std::string &path);

/// LLVM's -O3, on all that the kernel reaches.
void optimise(Function &kernel, TargetMachine &machine);

} // namespace ompspirv
