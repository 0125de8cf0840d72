// Adjusts clang's device side where no option can. It refuses variable-length arrays, __int128 and
// long double for spirv64, since SPIR-V has none of them, but the device linker lowers all three.
#include "Repairs.h"

#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Memory.h>

#include <bit>

namespace ompspirv {
namespace {

struct ProtectedMembers : clang::TargetInfo {
  static constexpr auto allowsVariableArrays = &ProtectedMembers::VLASupported;
  static constexpr auto allowsWideReals = &ProtectedMembers::HasFloat128;
  static constexpr auto widestAlignedAtomic = &ProtectedMembers::MaxAtomicPromoteWidth;
};

/// An ordinary error that is reported this early is printed, but the compile still succeeds.
[[noreturn]] void reportMiss(llvm::StringRef aim, llvm::StringRef cause) {
  llvm::reportFatalUsageError("omp-spirv cannot " + aim + " for the device, since " + cause);
}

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
  const std::error_code problem =
      Memory::protectMappedMemory({slot, sizeof *slot}, Memory::MF_READ | Memory::MF_WRITE);
  if (!problem)
    *slot = [](const clang::TargetInfo *) { return true; };
  if (!target.hasInt128Type())
    reportMiss("enable __int128", problem
                                      ? "mprotect failed: " + problem.message()
                                      : "this clang's target class is not laid out as expected");
}

/// The device has the host's long double, but its macros describe a double. Clang defines the
/// host's macros first, so dropping each second definition leaves the true ones.
void describeHostLongDouble(clang::Preprocessor &preprocessor, const clang::TargetInfo *host) {
  std::string kept;
  llvm::StringSet<> defined;
  for (const llvm::StringRef line : llvm::split(preprocessor.getPredefines(), '\n')) {
    const bool describes =
        line.starts_with("#define __LDBL_") || line.starts_with("#define __SIZEOF_LONG_DOUBLE__ ");
    if (!describes || defined.insert(line.split(' ').second.split(' ').first).second)
      kept += line.str() + '\n';
  }
  const std::string size = "#define __SIZEOF_LONG_DOUBLE__ ";
  if (host != nullptr && defined.contains("__SIZEOF_LONG_DOUBLE__") &&
      !llvm::StringRef(kept).contains(size + std::to_string(host->getLongDoubleWidth() / 8) + '\n'))
    reportMiss("describe the host's long double", "clang has not defined the host's macros first");
  preprocessor.setPredefines(std::move(kept));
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

/// Of optimised code the linker keeps only lines, for its messages. It takes variables for the sign
/// that a file was compiled for a debugger.
void describeOnlyLines(clang::CodeGenOptions &options) {
  if (options.hasReducedDebugInfo() && options.OptimizationLevel != 0)
    options.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
}

} // namespace

Repair widenTarget(clang::CompilerInstance &compiler) {
  if (!compiler.getTarget().getTriple().isSPIRV())
    return nullptr;
  clang::TargetInfo &target = compiler.getTarget();
  target.*ProtectedMembers::allowsVariableArrays = true;
  target.*ProtectedMembers::allowsWideReals = true;
  // The host pads and aligns an _Atomic struct up to this size, and layouts must agree.
  if (const clang::TargetInfo *host = compiler.getAuxTarget())
    target.*ProtectedMembers::widestAlignedAtomic = host->getMaxAtomicPromoteWidth();
  allowInt128(target);
  describeHostLongDouble(compiler.getPreprocessor(), compiler.getAuxTarget());
  describeOnlyLines(compiler.getCodeGenOpts());
  emitInlineBodies(compiler.getCodeGenOpts());
  return nullptr;
}

} // namespace ompspirv
