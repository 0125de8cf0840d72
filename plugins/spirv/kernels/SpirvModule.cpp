#include "kernels/SpirvModule.h"

#include "common/Error.h"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <cstring>

namespace ompspirv {
namespace {

constexpr size_t headerWords = 5;

std::string capabilityName(uint32_t capability) {
#define NAME(name)                                                                                 \
  case spv::Capability##name:                                                                      \
    return #name;
  switch (capability) {
    NAME(Addresses)
    NAME(Linkage)
    NAME(Kernel)
    NAME(Vector16)
    NAME(Float16Buffer)
    NAME(Float16)
    NAME(Float64)
    NAME(Int64)
    NAME(Int64Atomics)
    NAME(ImageBasic)
    NAME(Pipes)
    NAME(Groups)
    NAME(Int16)
    NAME(Int8)
    NAME(GenericPointer)
    NAME(SubgroupDispatch)
    NAME(GroupNonUniform)
    NAME(GroupNonUniformVote)
    NAME(GroupNonUniformArithmetic)
    NAME(GroupNonUniformBallot)
    NAME(GroupNonUniformShuffle)
    NAME(GroupNonUniformShuffleRelative)
    NAME(SubgroupShuffleINTEL)
    NAME(AtomicFloat32AddEXT)
    NAME(AtomicFloat64AddEXT)
    NAME(AtomicFloat32MinMaxEXT)
    NAME(AtomicFloat64MinMaxEXT)
  default:
    return concat("Capability", capability);
  }
#undef NAME
}

std::vector<uint32_t> wordsOf(std::span<const char> spirv) {
  if (spirv.size() % sizeof(uint32_t) != 0 || spirv.size() < headerWords * sizeof(uint32_t))
    throw Error("its module is not SPIR-V. Link the program again");
  std::vector<uint32_t> words(spirv.size() / sizeof(uint32_t));
  std::memcpy(words.data(), spirv.data(), spirv.size());
  return words;
}

std::string_view literalString(std::span<const uint32_t> words) {
  const auto *text = reinterpret_cast<const char *>(words.data());
  return {text, strnlen(text, words.size_bytes())};
}

bool isKernelEntryPoint(const SpirvInstruction &instruction) {
  return instruction.opcode == spv::OpEntryPoint && instruction.operands.size() > 2 &&
         instruction.operands[0] == spv::ExecutionModelKernel;
}

bool isAtomicOrFence(const SpirvInstruction &instruction) {
  return instruction.opcode == spv::OpMemoryBarrier || instruction.opcode == spv::OpAtomicFAddEXT ||
         (instruction.opcode >= spv::OpAtomicLoad && instruction.opcode <= spv::OpAtomicXor);
}

std::string versionText(uint32_t version) {
  return concat(version >> 16, '.', version >> 8 & 0xff);
}

} // namespace

SpirvInstructions::SpirvInstructions(std::span<const char> spirv) : words(wordsOf(spirv)) {
  if (words[0] != spv::MagicNumber)
    throw Error("its module is not SPIR-V. Link the program again");
  for (auto rest = std::span(words).subspan(headerWords); !rest.empty();) {
    const uint32_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size())
      throw Error("its module is cut short. Link the program again");
    all.push_back({static_cast<spv::Op>(rest[0] & spv::OpCodeMask), rest.subspan(1, length - 1)});
    rest = rest.subspan(length);
  }
}

std::span<const SpirvInstruction> SpirvInstructions::entryFunction() const {
  const auto entry = std::ranges::find_if(all, isKernelEntryPoint);
  if (entry == all.end())
    return {};
  const auto start = std::find_if(entry, all.end(), [&](const SpirvInstruction &each) {
    return each.opcode == spv::OpFunction && each.operands.size() > 1 &&
           each.operands[1] == entry->operands[1];
  });
  return {start,
          std::ranges::find(start, all.end(), spv::OpFunctionEnd, &SpirvInstruction::opcode)};
}

std::vector<uint32_t> SpirvInstructions::entryParameters() const {
  std::vector<uint32_t> ids;
  for (const auto &[opcode, operands] : entryFunction())
    if (opcode == spv::OpFunctionParameter && operands.size() > 1)
      ids.push_back(operands[1]);
  return ids;
}

ModuleSummary summarizeModule(std::span<const char> spirv) {
  const SpirvInstructions module(spirv);
  ModuleSummary summary;
  summary.version = module.words[1];
  if (const auto entry = std::ranges::find_if(module.all, isKernelEntryPoint);
      entry != module.all.end())
    summary.entryPoint = literalString(entry->operands.subspan(2));
  if (!module.entryFunction().empty())
    summary.parameterCount = module.entryParameters().size();
  for (const auto &[opcode, operands] : module.all) {
    if (opcode == spv::OpCapability && !operands.empty()) {
      summary.needs.push_back(capabilityName(operands[0]));
    } else if (opcode == spv::OpExtension && !operands.empty()) {
      summary.needs.emplace_back(literalString(operands));
    } else if (opcode == spv::OpDecorate && operands.size() > 2) {
      if (operands[1] == spv::DecorationLinkageAttributes &&
          literalString(operands.subspan(2)) == intelCycleCounter)
        summary.needs.emplace_back(intelCycleCounter);
    }
  }
  if (std::ranges::any_of(module.all, isAtomicOrFence))
    summary.needs.emplace_back(atomicsFeature);
  return summary;
}

void validateModule(std::span<const char> spirv) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_4);
  std::string complaint;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char *, const spv_position_t &, const char *message) {
        if (complaint.empty())
          complaint = message;
      });
  if (!tools.Validate(wordsOf(spirv)))
    throw Error("its module is not valid SPIR-V. Link the program again. The validator says: ",
                complaint);
}

std::string unmetNeeds(const ModuleSummary &module, const SpirvSupport &device) {
  std::string text;
  const auto add = [&](const std::string &need) { text += (text.empty() ? "" : ", ") + need; };
  if (module.version > device.version)
    add("SPIR-V " + versionText(module.version));
  for (const std::string &need : module.needs)
    if (!device.features.contains(need))
      add(need == "Float64" ? "Float64 (fp64, double precision)" : need);
  return text;
}

std::set<std::string, std::less<>> baseFeatures() {
  return {"Addresses",   "Linkage",       "Kernel",
          "Vector16",    "Float16Buffer", "Int64",
          "Int16",       "Int8",          "SPV_KHR_no_integer_wrap_decoration",
          atomicsFeature};
}

void addSubGroupShuffles(SpirvSupport &support) {
  if (support.version >= spirvVersion(1, 3))
    support.features.insert({"GroupNonUniform", "GroupNonUniformShuffle"});
}

void addFloatAtomicFeatures(SpirvSupport &support, unsigned bits, uint64_t flags) {
  // A generic pointer may lead to global or to local memory.
  constexpr uint64_t add = 1U << 1 | 1U << 17;
  constexpr uint64_t minMax = 1U << 2 | 1U << 18;
  if ((flags & add) == add)
    support.features.insert(
        {concat("AtomicFloat", bits, "AddEXT"), "SPV_EXT_shader_atomic_float_add"});
  if ((flags & minMax) == minMax)
    support.features.insert(
        {concat("AtomicFloat", bits, "MinMaxEXT"), "SPV_EXT_shader_atomic_float_min_max"});
}

} // namespace ompspirv
