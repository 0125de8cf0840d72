// What the plugin checks before a driver sees a module: drivers crash on invalid SPIR-V, and on
// valid SPIR-V that uses what they do not know.
#pragma once

#include "backends/Backend.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include <span>
#include <string>
#include <vector>

namespace ompspirv {

struct SpirvInstruction {
  spv::Op opcode;
  std::span<const uint32_t> operands;
};

struct SpirvInstructions {
  /// Safe on any bytes. Throws `Error` if they are not a sequence of instructions.
  explicit SpirvInstructions(std::span<const char> spirv);
  SpirvInstructions(const SpirvInstructions &) = delete;
  SpirvInstructions &operator=(const SpirvInstructions &) = delete;

  /// Of the first kernel: its instructions, and the ids of its parameters.
  [[nodiscard]] std::span<const SpirvInstruction> entryFunction() const;
  [[nodiscard]] std::vector<uint32_t> entryParameters() const;

  const std::vector<uint32_t> words;
  std::vector<SpirvInstruction> all;
};

/// SPIR-V has no capability for them, but a driver can lack them all the same.
inline constexpr const char *atomicsFeature = "atomics and fences";

struct ModuleSummary {
  uint32_t version = 0;
  std::vector<std::string> needs; ///< Capabilities, extensions and imports, by name.
  std::string entryPoint;         ///< The name of its first kernel.
  /// Of that kernel; nothing if the module has none.
  std::optional<uint32_t> parameterCount;
};

/// Quick, and throws as `SpirvInstructions` does.
ModuleSummary summarizeModule(std::span<const char> spirv);

/// Throws `Error` with the validator's words.
void validateModule(std::span<const char> spirv);

/// What the module needs and the device lacks, in words; empty if nothing.
std::string unmetNeeds(const ModuleSummary &module, const SpirvSupport &device);

/// What every device that the plugin accepts has.
std::set<std::string, std::less<>> baseFeatures();

/// Adds shuffles within a sub-group, if the device's version of SPIR-V has them.
void addSubGroupShuffles(SpirvSupport &support);

/// Adds what `cl_ext_float_atomics` or `ZE_extension_float_atomics` reports for floats of this
/// width. Both number their flags alike.
void addFloatAtomicFeatures(SpirvSupport &support, unsigned bits, uint64_t flags);

} // namespace ompspirv
