#include "spirv/Legalise.h"
#include "support/CodeGenerator.h"

#include <llvm/Support/TargetSelect.h>

#include <spirv-tools/libspirv.hpp>

#include <mutex>

namespace ompspirv {
namespace {

void startBackEnd() {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  // The back end takes its extensions only from this option. A module declares those that it uses.
  setLlvmOption("spirv-ext",
                "+SPV_EXT_shader_atomic_float_add,+SPV_KHR_no_integer_wrap_decoration");
}

} // namespace

void validateSpirv(const std::string &bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_3);
  std::string complaint;
  tools.SetMessageConsumer([&complaint](spv_message_level_t, const char *, const spv_position_t &,
                                        const char *text) { complaint += text; });
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(false);
  if (!tools.Validate(words.data(), words.size(), options))
    throw Error("internal error: the SPIR-V is not valid: ", complaint);
}

std::string emitSpirv(Module &module, Features features) {
  static std::once_flag started;
  std::call_once(started, startBackEnd);
  // A machine remembers the last module's types, so each module gets a new one.
  const auto machine =
      createMachine(Triple(features.has(Feature::SubGroups) ? "spirv64v1.3" : "spirv64v1.2"), "",
                    CodeGenOptLevel::None);
  module.setTargetTriple(machine->getTargetTriple());
  return generateCode(*machine, module, CodeGenFileType::ObjectFile);
}

} // namespace ompspirv
