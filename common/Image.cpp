#include "omp-spirv/Image.h"

#include "common/Error.h"
#include "common/ManifestJson.h"
#include "common/Sha256.h"

#include <bit>
#include <cstring>

namespace ompspirv {
namespace {

/// SPIR-V is read as words, in place.
constexpr size_t blobAlignment = 8;

void require(bool holds, std::string_view fault) {
  if (!holds)
    throw Error("the SPIR-V image is damaged: ", fault, ". Link the program again");
}

bool fits(uint64_t offset, uint64_t size, uint64_t limit) {
  return offset <= limit && size <= limit - offset;
}

void checkVariant(const Variant &variant, uint64_t blobBytes) {
  require(variant.shape <= Shape::Gpu, "a kernel has an unknown shape");
  require(variant.teamLayout <= TeamLayout::Spread, "a kernel has an unknown layout of teams");
  require(variant.maxThreads > 0, "a kernel allows no threads");
  require(variant.iterationsPerThread > 0, "a kernel gives its threads no iterations");
  require(fits(variant.spirv.offset, variant.spirv.size, blobBytes), "a module lies outside it");
  for (const NativeCode &native : variant.native)
    require(fits(native.code.offset, native.code.size, blobBytes), "native code lies outside it");
  for (const LaunchField field : variant.launchFields)
    require(static_cast<uint32_t>(field) < launchFieldCount, "a kernel has an unknown parameter");
}

void checkGlobals(const Globals &globals, uint64_t blobBytes) {
  require(fits(globals.initial.offset, globals.initial.size, blobBytes) &&
              globals.initial.size <= globals.size,
          "the globals' values lie outside it");
  require(std::has_single_bit(globals.alignment), "the globals have an impossible alignment");
  for (const uint64_t offset : globals.relocations)
    require(fits(offset, sizeof(uint64_t), globals.initial.size), "a relocation is out of range");
  for (const Symbol &symbol : globals.symbols)
    require(fits(symbol.offset, symbol.size, globals.size), "a global is out of range");
}

} // namespace

uint32_t Kernel::argumentWords() const {
  uint32_t words = 0;
  for (const ArgumentType &argument : arguments)
    words += argument.words();
  return words;
}

bool Image::hasMagic(std::span<const char> bytes) {
  return std::string_view(bytes.data(), bytes.size()).starts_with(imageMagic);
}

Image::Image(std::span<const char> bytes) {
  require(hasMagic(bytes) && bytes.size() >= sizeof(ImageHeader), "it has no header");
  ImageHeader header{};
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > imageFormatVersion)
    throw Error("the program's SPIR-V image has format version ", header.version,
                ", and this omp-spirv reads up to version ", imageFormatVersion,
                ". Run it with an omp-spirv that reads version ", header.version);
  require(header.version != 0, "it has no version");
  require(header.imageBytes == bytes.size(), "its length is not the recorded one");
  require(fits(sizeof header, header.manifestBytes, bytes.size()), "its manifest is cut short");

  const auto text = bytes.subspan(sizeof header, header.manifestBytes);
  require(sha256(text) ==
              std::string_view(header.manifestSha256.data(), header.manifestSha256.size()),
          "its manifest does not match its digest");
  try {
    contents = parseManifest(text);
  } catch (const Error &fault) {
    require(false, fault.what());
  }

  blobs = bytes.subspan(sizeof header + header.manifestBytes);
  for (const Kernel &kernel : contents.kernels) {
    require(kernel.distribution <= Distribution::AmongThreads, "a kernel has an unknown loop kind");
    for (const Variant &variant : kernel.variants)
      checkVariant(variant, blobs.size());
  }
  checkGlobals(contents.globals, blobs.size());
  for (const Blob *blob : {&contents.debugImage, &contents.hostCode})
    require(fits(blob->offset, blob->size, blobs.size()), "its code for debuggers lies outside it");
}

std::span<const char> Image::read(const Blob &blob) const {
  const auto bytes = blobs.subspan(blob.offset, blob.size);
  require(sha256(bytes) == blob.sha256, "a part of it does not match its digest");
  return bytes;
}

Blob ImageWriter::add(std::span<const char> bytes) {
  blobs.append(-blobs.size() % blobAlignment, '\0');
  Blob blob{blobs.size(), bytes.size(), sha256(bytes)};
  blobs.append(bytes.data(), bytes.size());
  return blob;
}

std::string ImageWriter::finish(const Manifest &manifest) const {
  std::string text = printManifest(manifest);
  text.append(-text.size() % blobAlignment, ' ');

  ImageHeader header{};
  imageMagic.copy(header.magic.data(), header.magic.size());
  header.version = imageFormatVersion;
  header.manifestBytes = static_cast<uint32_t>(text.size());
  header.imageBytes = sizeof header + text.size() + blobs.size();
  sha256(text).copy(header.manifestSha256.data(), header.manifestSha256.size());
  return std::string(reinterpret_cast<const char *>(&header), sizeof header) + text + blobs;
}

} // namespace ompspirv
