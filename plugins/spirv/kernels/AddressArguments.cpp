#include "kernels/AddressArguments.h"

#include "kernels/SpirvModule.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace ompspirv {
namespace {

bool isAddressField(LaunchField field) {
  using enum LaunchField;
  constexpr std::array addresses{Globals,          Heap,      Messages,    Clock, ReductionCounters,
                                 ReductionRecords, TeamAreas, ThreadAreas, Stacks};
  return std::ranges::find(addresses, field) != addresses.end();
}

/// Whether the instruction's result, if it holds pointers, only holds ones that existed before, or
/// ones to the kernel's own variables.
bool passesPointersOn(spv::Op opcode) {
  using namespace spv;
  constexpr std::array passing{OpAccessChain,
                               OpCompositeConstruct,
                               OpCompositeExtract,
                               OpCompositeInsert,
                               OpConstantComposite,
                               OpConstantNull,
                               OpCopyObject,
                               OpFunction,
                               OpFunctionCall,
                               OpFunctionParameter,
                               OpGenericCastToPtr,
                               OpGenericCastToPtrExplicit,
                               OpInBoundsAccessChain,
                               OpInBoundsPtrAccessChain,
                               OpPhi,
                               OpPtrAccessChain,
                               OpPtrCastToGeneric,
                               OpSelect,
                               OpUndef,
                               OpVariable};
  return std::ranges::find(passing, opcode) != passing.end();
}

class Origins {
public:
  explicit Origins(std::span<const SpirvInstruction> module) {
    std::unordered_set<uint32_t> typesWithPointers;
    const auto holdsPointers = [&](uint32_t type) { return typesWithPointers.contains(type); };
    for (const auto &[opcode, operands] : module) {
      bool hasResult = false;
      bool hasType = false;
      spv::HasResultAndType(opcode, &hasResult, &hasType);
      if (operands.size() < 2)
        continue;
      if (opcode == spv::OpTypePointer ||
          (opcode == spv::OpTypeStruct && std::ranges::any_of(operands, holdsPointers)) ||
          ((opcode == spv::OpTypeArray || opcode == spv::OpTypeVector) &&
           holdsPointers(operands[1])))
        typesWithPointers.insert(operands[0]);
      if (hasType)
        values[operands[1]] = {opcode, operands.subspan(2), holdsPointers(operands[0])};
    }
  }

  /// Given the parameters that are known to be addresses.
  bool explainEveryPointer(std::unordered_set<uint32_t> known) {
    for (const auto &[id, value] : values)
      if (value.opcode == spv::OpConvertPtrToU)
        known.insert(id);
    // A loop's address depends on itself, so all arithmetic counts until it is shown not to.
    addresses = known;
    std::vector<uint32_t> derived;
    for (const auto &[id, value] : values)
      if (!value.holdsPointers && addresses.insert(id).second)
        derived.push_back(id);
    std::ranges::sort(derived);
    while (std::erase_if(derived, [&](uint32_t id) {
             return !followsFromAddresses(values.at(id)) && addresses.erase(id) != 0;
           }) != 0) {
    }
    return std::ranges::all_of(values, [&](const auto &entry) {
      return !entry.second.holdsPointers || isExplained(entry.second);
    });
  }

private:
  struct Value {
    spv::Op opcode;
    std::span<const uint32_t> inputs;
    bool holdsPointers;
  };

  [[nodiscard]] bool isAddress(const Value &user, size_t input) const {
    return input < user.inputs.size() && addresses.contains(user.inputs[input]);
  }

  [[nodiscard]] bool followsFromAddresses(const Value &value) const {
    switch (value.opcode) {
    case spv::OpIAdd:
      return isAddress(value, 0) || isAddress(value, 1);
    case spv::OpISub:
    case spv::OpBitwiseAnd:
      return isAddress(value, 0);
    case spv::OpSelect:
      return isAddress(value, 1) && isAddress(value, 2);
    case spv::OpPhi:
      for (size_t input = 0; input < value.inputs.size(); input += 2)
        if (!isAddress(value, input))
          return false;
      return true;
    default:
      return false;
    }
  }

  [[nodiscard]] bool isExplained(const Value &pointer) const {
    if (pointer.opcode == spv::OpConvertUToPtr)
      return isAddress(pointer, 0);
    if (pointer.opcode != spv::OpBitcast)
      return passesPointersOn(pointer.opcode);
    const auto source = pointer.inputs.empty() ? values.end() : values.find(pointer.inputs[0]);
    return source != values.end() && source->second.holdsPointers;
  }

  std::unordered_map<uint32_t, Value> values;
  /// The integers that are an address of known origin, perhaps with an offset.
  std::unordered_set<uint32_t> addresses;
};

} // namespace

std::optional<uint64_t> findAddressArguments(std::span<const char> spirv, const Kernel &kernel,
                                             const Variant &variant) {
  if (kernel.argumentWords() > 64)
    return std::nullopt;
  const SpirvInstructions module(spirv);
  const std::vector<uint32_t> parameters = module.entryParameters();
  std::unordered_set<uint32_t> known;
  uint64_t bits = 0;
  size_t word = 0;
  for (const ArgumentType &argument : kernel.arguments) {
    if (argument.kind == ArgumentType::Kind::Pointer) {
      known.insert(parameters.at(word));
      bits |= uint64_t{1} << word;
    }
    word += argument.words();
  }
  for (const LaunchField field : variant.launchFields) {
    if (isAddressField(field))
      known.insert(parameters.at(word));
    ++word;
  }
  return Origins(module.all).explainEveryPointer(std::move(known)) ? std::optional(bits)
                                                                   : std::nullopt;
}

} // namespace ompspirv
