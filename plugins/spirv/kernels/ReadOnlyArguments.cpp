#include "kernels/ReadOnlyArguments.h"

#include "kernels/SpirvModule.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace ompspirv {
namespace {

/// Whether the instruction does nothing but compute its result.
bool onlyComputes(spv::Op opcode) {
  using namespace spv;
  return (opcode >= OpAccessChain && opcode <= OpInBoundsPtrAccessChain) ||
         (opcode >= OpVectorExtractDynamic && opcode <= OpCopyObject) ||
         (opcode >= OpConvertFToU && opcode <= OpBitCount) || opcode == OpPhi;
}

/// The operands through which an address can be written to or handed on. A literal that is taken
/// for one only makes the answer more careful.
std::span<const uint32_t> inputsOf(const SpirvInstruction &instruction) {
  using namespace spv;
  const auto &[opcode, operands] = instruction;
  const bool compares = opcode >= OpIEqual && opcode <= OpSLessThanEqual;
  if (compares || opcode == OpLoad || opcode == OpLoopMerge || opcode == OpBranchConditional ||
      opcode == OpLine || opcode == OpFunction || opcode == OpFunctionParameter)
    return {};
  const size_t count = opcode == OpStore ? 2 : opcode == OpCopyMemorySized ? 1 : operands.size();
  return operands.first(std::min(count, operands.size()));
}

} // namespace

uint64_t findReadOnlyArguments(std::span<const char> spirv, const Kernel &kernel) {
  if (kernel.argumentWords() > 64)
    return 0;
  const SpirvInstructions module(spirv);
  const std::span<const SpirvInstruction> code = module.entryFunction();
  // For each value, the arguments that it may come from.
  std::unordered_map<uint32_t, uint64_t> sources;
  uint64_t arguments = 0;
  const std::vector<uint32_t> parameters = module.entryParameters();
  for (uint32_t word = 0; word < kernel.argumentWords(); ++word)
    arguments |= sources[parameters.at(word)] = uint64_t{1} << word;

  uint64_t written = 0;
  for (bool grew = true; std::exchange(grew, false);)
    for (const SpirvInstruction &instruction : code) {
      uint64_t used = 0;
      for (const uint32_t input : inputsOf(instruction))
        if (const auto found = sources.find(input); found != sources.end())
          used |= found->second;
      if (!onlyComputes(instruction.opcode) || instruction.operands.size() < 2)
        written |= used;
      else if (used != 0)
        grew |= std::exchange(sources[instruction.operands[1]], used) != used;
    }
  return arguments & ~written;
}

} // namespace ompspirv
