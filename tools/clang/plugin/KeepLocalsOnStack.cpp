// For a GPU, clang moves each local whose address is taken to team memory. It then gives the same
// place to every private copy of that variable, and forgets its alignment. The device linker finds
// out for itself what threads share, so all locals can stay on the stack.
#include "Repairs.h"

#include <clang/Sema/SemaConsumer.h>

namespace ompspirv {
namespace {

/// The code generator reads this option once, as it starts, which is after `Initialize` here. The
/// parser must not see it, since it would then stop sharing locals with parallel regions.
class LocalsOnStack final : public clang::SemaConsumer {
public:
  explicit LocalsOnStack(clang::LangOptions &options)
      : options(options), asGiven(options.OpenMPCUDAMode) {}

  void Initialize(clang::ASTContext & /*context*/) override { options.OpenMPCUDAMode = true; }
  void InitializeSema(clang::Sema & /*sema*/) override { options.OpenMPCUDAMode = asGiven; }

private:
  clang::LangOptions &options;
  bool asGiven;
};

} // namespace

Repair keepLocalsOnStack(clang::CompilerInstance &compiler) {
  if (!compiler.getTarget().getTriple().isSPIRV())
    return nullptr;
  return std::make_unique<LocalsOnStack>(compiler.getLangOpts());
}

} // namespace ompspirv
