#include "Binaries.h"

#include "Controls.h"

#include <elf.h>

namespace ompspirv::mock {
namespace {

struct OwnHeader {
  static constexpr uint64_t expectedMagic = 0x455a2d4b434f4d;

  uint64_t magic = expectedMagic;
  uint64_t spirvBytes = 0;
  uint64_t optionBytes = 0;
};

constexpr uint32_t deviceCodeSection = 0xff000005;
constexpr uint32_t buildOptionsSection = 0xff000006;
constexpr uint32_t spirvSection = 0xff000009;
/// The third word of the device code names a family of GPUs. This is the one that ocloc calls pvc.
constexpr uint32_t ponteVecchio = 0xc08;

template <class Structure>
Structure structureAt(std::string_view bytes, size_t offset) {
  Structure structure{};
  require(offset <= bytes.size() && bytes.copy(reinterpret_cast<char *>(&structure),
                                               sizeof structure, offset) == sizeof structure,
          "a native binary that was cut short reached the driver");
  return structure;
}

/// Nothing here can run the device code, so the SPIR-V that ocloc keeps beside it stands in.
std::optional<Binary> readOclocBinary(std::string_view bytes) {
  const auto header = structureAt<Elf64_Ehdr>(bytes, 0);
  Binary binary;
  uint32_t family = 0;
  for (size_t index = 0; index < header.e_shnum; ++index) {
    const auto section =
        structureAt<Elf64_Shdr>(bytes, header.e_shoff + index * header.e_shentsize);
    const std::string_view contents = bytes.substr(section.sh_offset, section.sh_size);
    if (section.sh_type == deviceCodeSection)
      family = structureAt<uint32_t>(contents, 2 * sizeof(uint32_t));
    else if (section.sh_type == buildOptionsSection)
      binary.buildOptions = contents;
    else if (section.sh_type == spirvSection)
      binary.spirv = contents;
  }
  if (family != ponteVecchio)
    return std::nullopt;
  note("load ocloc's binary");
  return binary;
}

} // namespace

std::string writeBinary(const Binary &binary) {
  const OwnHeader header{.spirvBytes = binary.spirv.size(),
                         .optionBytes = binary.buildOptions.size()};
  return std::string(reinterpret_cast<const char *>(&header), sizeof header)
      .append(binary.spirv)
      .append(binary.buildOptions)
      .append(binary.executable);
}

std::optional<Binary> readBinary(std::string_view bytes) {
  if (bytes.starts_with(ELFMAG))
    return readOclocBinary(bytes);
  const auto header = structureAt<OwnHeader>(bytes, 0);
  if (header.magic != OwnHeader::expectedMagic)
    return std::nullopt;
  note("load cached binary");
  bytes.remove_prefix(sizeof header);
  return Binary{bytes.substr(0, header.spirvBytes),
                bytes.substr(header.spirvBytes, header.optionBytes),
                bytes.substr(header.spirvBytes + header.optionBytes)};
}

} // namespace ompspirv::mock
