// The image parser must refuse an input with `Error`, or give only ranges that lie inside it.
#include "common/Error.h"
#include "common/Sha256.h"
#include "omp-spirv/Image.h"

#include <algorithm>
#include <cstdlib>

namespace ompspirv {
namespace {

void readAll(const std::vector<char> &bytes) {
  try {
    const Image image(bytes);
    // The digest is computed in a library that the sanitizer does not see.
    const auto read = [&](const Blob &blob) {
      if (blob.offset > bytes.size() || blob.size > bytes.size() - blob.offset)
        std::abort();
      return image.read(blob);
    };
    for (const Kernel &kernel : image.manifest().kernels)
      for (const Variant &variant : kernel.variants) {
        read(variant.spirv);
        for (const NativeCode &native : variant.native)
          read(native.code);
      }
    const Globals &globals = image.manifest().globals;
    const size_t initialBytes = read(globals.initial).size();
    for (const uint64_t offset : globals.relocations)
      if (offset > initialBytes || initialBytes - offset < sizeof(uint64_t))
        std::abort();
  } catch (const Error &) { // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
}

/// No mutation gets past the manifest's digest, so give the input a header that matches it.
/// Its first line is the manifest, and the rest are the blobs.
std::vector<char> sealed(std::string_view input) {
  const std::string_view manifest = input.substr(0, input.find('\n'));
  const std::string_view blobs = input.substr(std::min(input.size(), manifest.size() + 1));
  ImageHeader header{};
  imageMagic.copy(header.magic.data(), header.magic.size());
  header.version = imageFormatVersion;
  header.manifestBytes = manifest.size();
  header.imageBytes = sizeof header + manifest.size() + blobs.size();
  sha256(manifest).copy(header.manifestSha256.data(), header.manifestSha256.size());

  const auto *start = reinterpret_cast<const char *>(&header);
  std::vector<char> bytes(start, start + sizeof header);
  for (const std::string_view part : {manifest, blobs})
    bytes.insert(bytes.end(), part.begin(), part.end());
  return bytes;
}

} // namespace
} // namespace ompspirv

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  ompspirv::readAll({data, data + size});
  ompspirv::readAll(ompspirv::sealed({data, size}));
  return 0;
}
