#include "CodeObject.h"

#include "Controls.h"

#include <nlohmann/json.hpp>

#include <elf.h>

#include <cstring>
#include <span>

namespace ompspirv::mock {
namespace {

constexpr uint8_t hsaAbi = 64;
constexpr uint8_t versionFive = 3;
constexpr uint32_t metadataNote = 32;

nlohmann::json readMetadata(const char *image, std::span<const Elf64_Shdr> sections) {
  const auto padded = [](uint32_t bytes) { return (bytes + 3) / 4 * 4; };
  for (const Elf64_Shdr &section : sections) {
    const auto *note = reinterpret_cast<const Elf64_Nhdr *>(image + section.sh_offset);
    if (section.sh_type != SHT_NOTE || note->n_type != metadataNote)
      continue;
    const char *start = reinterpret_cast<const char *>(note + 1) + padded(note->n_namesz);
    return nlohmann::json::from_msgpack(start, start + note->n_descsz);
  }
  violation("a code object has no metadata");
}

std::optional<std::string> findSpirv(const std::string &bytes) {
  constexpr std::string_view mark = "SPIR-V:";
  const size_t start = bytes.find(mark);
  if (start == std::string::npos)
    return std::nullopt;
  std::string spirv;
  for (size_t at = start + mark.size(); bytes[at] != 0; at += 2)
    spirv += static_cast<char>(std::stoi(bytes.substr(at, 2), nullptr, 16));
  return spirv;
}

} // namespace

CodeObject::CodeObject(const void *image) {
  const auto *start = static_cast<const char *>(image);
  const auto &header = *static_cast<const Elf64_Ehdr *>(image);
  require(std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_AMDGPU &&
              header.e_type == ET_DYN && header.e_ident[EI_OSABI] == hsaAbi &&
              header.e_ident[EI_ABIVERSION] == versionFive,
          "an image is no linked code object of version 5");
  // The call has no parameter for the size, so HIP works it out from the sections.
  const std::span sections(reinterpret_cast<const Elf64_Shdr *>(start + header.e_shoff),
                           header.e_shnum);
  bytes.assign(start, header.e_shoff + sections.size_bytes());
  spirv = findSpirv(bytes);

  const nlohmann::json metadata = readMetadata(start, sections);
  target = metadata.at("amdhsa.target");
  target.erase(0, target.find("gfx"));
  require(metadata.at("amdhsa.kernels").size() == 1, "a code object has not exactly one kernel");
  const nlohmann::json &only = metadata.at("amdhsa.kernels").front();
  kernel = only.at(".name");
  maxThreads = only.at(".max_flat_workgroup_size");
  staticSharedBytes = only.at(".group_segment_fixed_size");
  argumentBytes = only.at(".kernarg_segment_size");
  require(only.at(".uses_dynamic_stack") == false, "a kernel's stack has no known size");
  for (const nlohmann::json &each : only.value(".args", nlohmann::json::array())) {
    const Argument argument{each.at(".value_kind"), each.at(".offset"), each.at(".size")};
    // Calls to the host need atomics on the PCIe bus, and HIP refuses the launch without them.
    require(argument.kind != "hidden_hostcall_buffer" && argument.kind != "hidden_heap_v1",
            "a kernel asks for calls to the host, or for HIP's heap");
    const bool isHidden = argument.kind.starts_with("hidden_");
    require(isHidden || (argument.kind == "by_value" && argument.size == sizeof(uint64_t)),
            "a kernel's parameter is not an integer of 64 bits");
    (isHidden ? hiddenArguments : ownArguments).push_back(argument);
  }
}

std::string CodeObject::packArguments(void **values, uint32_t groups, uint32_t groupSize) const {
  std::string packed(argumentBytes, 0);
  for (const Argument &argument : ownArguments)
    std::memcpy(&packed[argument.offset], *values++, argument.size);
  for (const Argument &argument : hiddenArguments) {
    const uint64_t value = argument.kind == "hidden_block_count_x"  ? groups
                           : argument.kind == "hidden_group_size_x" ? groupSize
                                                                    : 0;
    std::memcpy(&packed[argument.offset], &value, argument.size);
  }
  return packed;
}

} // namespace ompspirv::mock
