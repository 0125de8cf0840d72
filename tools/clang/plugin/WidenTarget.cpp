// Adjusts clang's device side where no option can. It refuses variable-length arrays and __int128
// for spirv64, since SPIR-V has neither, but the device linker lowers both.
#include "Repairs.h"

#include <clang/Basic/TargetInfo.h>
#include <llvm/Support/Memory.h>

#include <bit>

namespace ompspirv {
namespace {

struct ProtectedMembers : clang::TargetInfo {
  static constexpr auto allowsVariableArrays = &ProtectedMembers::VLASupported;
};

/// The target's class is private to clang, so its method can be overridden only in its vtable.
void allowInt128(clang::TargetInfo &target) {
  struct VirtualMethod {
    size_t offsetPlusOne;
    ptrdiff_t adjustment;
  };
  using Method = bool (*)(const clang::TargetInfo *);
  const auto method = std::bit_cast<VirtualMethod>(&clang::TargetInfo::hasInt128Type);
  char *vtable = *reinterpret_cast<char **>(&target);
  auto *slot = reinterpret_cast<Method *>(vtable + method.offsetPlusOne - 1);
  using llvm::sys::Memory;
  if (!Memory::protectMappedMemory({slot, sizeof *slot}, Memory::MF_READ | Memory::MF_WRITE))
    *slot = [](const clang::TargetInfo *) { return true; };
}

/// At -O0 clang leaves the members of an `extern template`, and C's `inline` functions, to a
/// library. A device has none.
void emitInlineBodies(clang::CodeGenOptions &options) {
  if (options.OptimizationLevel != 0)
    return;
  options.OptimizationLevel = 1;
  options.RelaxedAliasing = true;
  options.setInlining(clang::CodeGenOptions::NormalInlining);
}

} // namespace

Repair widenTarget(clang::CompilerInstance &compiler) {
  if (!compiler.getTarget().getTriple().isSPIRV())
    return nullptr;
  compiler.getTarget().*ProtectedMembers::allowsVariableArrays = true;
  allowInt128(compiler.getTarget());
  emitInlineBodies(compiler.getCodeGenOpts());
  return nullptr;
}

} // namespace ompspirv
