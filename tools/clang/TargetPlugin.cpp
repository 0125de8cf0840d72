// Clang refuses variable-length arrays and __int128 for spirv64, since SPIR-V has neither. The
// device linker lowers both, and this plugin tells clang so. No option can.
#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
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
  Method *slot = *reinterpret_cast<Method **>(&target) + method.offsetPlusOne / sizeof(Method);
  using llvm::sys::Memory;
  if (!Memory::protectMappedMemory({slot, sizeof *slot}, Memory::MF_READ | Memory::MF_WRITE))
    *slot = [](const clang::TargetInfo *) { return true; };
}

class WidenTarget final : public clang::PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance &compiler,
                 const std::vector<std::string> & /*arguments*/) override {
    return compiler.getTarget().getTriple().isSPIRV();
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getTarget().*ProtectedMembers::allowsVariableArrays = true;
    allowInt128(compiler.getTarget());
    return std::make_unique<clang::ASTConsumer>();
  }
};

const clang::FrontendPluginRegistry::Add<WidenTarget>
    registration("omp-spirv", "Allows what the device linker lowers");

} // namespace
} // namespace ompspirv
