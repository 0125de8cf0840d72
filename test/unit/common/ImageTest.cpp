#include "omp-spirv/Image.h"
#include "test/unit/common/Refusal.h"

#include <cstddef>
#include <functional>

namespace ompspirv {
namespace {

using Edit = std::function<void(Manifest &)>;

/// Every blob is a multiple of 8 bytes, so that the image has no padding that a digest misses.
std::string makeImage(const Edit &edit = [](Manifest &) {}) {
  ImageWriter writer;
  Variant variant;
  variant.shape = Shape::Gpu;
  variant.spirv = writer.add(std::string_view("a module"));
  variant.native = {{"sm_90", writer.add(std::string_view("some PTX"))}};
  variant.launchFields = {LaunchField::Teams, LaunchField::Heap};
  variant.maxThreads = 256;

  Manifest manifest;
  manifest.producer = "a test";
  manifest.kernels = {{.name = "kernel",
                       .location = "main:3",
                       .arguments = std::vector<ArgumentType>(2),
                       .distribution = Distribution::AmongThreads,
                       .variants = {variant}}};
  manifest.globals = {32, 8, writer.add(std::string_view("0123456789abcdef")), {8}, {{"x", 8, 24}}};
  edit(manifest);
  return writer.finish(manifest);
}

std::string text(std::span<const char> bytes) { return {bytes.begin(), bytes.end()}; }

std::string readEverything(const std::string &bytes) {
  const Image image(bytes);
  const Variant &variant = image.manifest().kernels.at(0).variants.at(0);
  return text(image.read(variant.spirv)) + text(image.read(variant.native.at(0).code)) +
         text(image.read(image.manifest().globals.initial));
}

TEST(Image, GivesBackWhatWasWritten) {
  const std::string bytes = makeImage();
  EXPECT_EQ(readEverything(bytes), "a modulesome PTX0123456789abcdef");
  const Image image(bytes);
  const Kernel &kernel = image.manifest().kernels.at(0);
  EXPECT_EQ(kernel.location, "main:3");
  EXPECT_EQ(kernel.argumentWords(), 2U);
  EXPECT_EQ(kernel.distribution, Distribution::AmongThreads);
  EXPECT_EQ(kernel.variants.at(0).shape, Shape::Gpu);
  EXPECT_EQ(kernel.variants.at(0).launchFields,
            (std::vector{LaunchField::Teams, LaunchField::Heap}));
  EXPECT_EQ(image.manifest().globals.symbols.at(0).size, 24U);
}

TEST(Image, AlignsEachBlobForSpirv) {
  ImageWriter writer;
  Manifest manifest;
  writer.add(std::string_view("odd"));
  manifest.globals.initial = writer.add(std::string_view("word"));
  manifest.globals.size = 4;
  const std::string bytes = writer.finish(manifest);
  EXPECT_EQ((Image(bytes).read(manifest.globals.initial).data() - bytes.data()) % 8, 0);
}

TEST(Image, TakesALocationThatIsNotUtf8) {
  const std::string bytes = makeImage([](Manifest &m) { m.kernels[0].location = "caf\xe9\".c"; });
  EXPECT_EQ(Image(bytes).manifest().kernels.at(0).location, "caf\uFFFD\".c");
}

TEST(Image, RefusesEveryTruncationAndAnyExtension) {
  const std::string bytes = makeImage();
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_TRUE(refusedWith("is damaged", [&] { readEverything(bytes.substr(0, size)); })) << size;
  EXPECT_TRUE(refusedWith("is damaged", [&] { readEverything(bytes + '\0'); }));
}

TEST(Image, RefusesEveryFlippedBit) {
  const std::string bytes = makeImage();
  for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::string damaged = bytes;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << (bit % 8)));
    EXPECT_TRUE(refusedWith("SPIR-V image", [&] { readEverything(damaged); })) << bit;
  }
}

TEST(Image, NamesTheVersionThatANewerImageNeeds) {
  std::string bytes = makeImage();
  bytes[offsetof(ImageHeader, version)] = 99;
  EXPECT_TRUE(refusedWith("reads version 99", [&] { readEverything(bytes); }));
}

TEST(Image, RefusesAManifestThatContradictsItself) {
  const auto variant = [](Manifest &m) -> Variant & { return m.kernels[0].variants[0]; };
  const std::vector<std::pair<const char *, Edit>> faults{
      {"a module lies outside", [&](Manifest &m) { variant(m).spirv.size = 1000; }},
      {"a module lies outside", [&](Manifest &m) { variant(m).spirv.offset = -4; }},
      {"native code lies outside", [&](Manifest &m) { variant(m).native[0].code.offset = 1000; }},
      {"unknown shape", [&](Manifest &m) { variant(m).shape = Shape{7}; }},
      {"no threads", [&](Manifest &m) { variant(m).maxThreads = 0; }},
      {"unknown parameter", [&](Manifest &m) { variant(m).launchFields[0] = LaunchField{999}; }},
      {"unknown loop kind", [](Manifest &m) { m.kernels[0].distribution = Distribution{9}; }},
      {"values lie outside", [](Manifest &m) { m.globals.size = 15; }},
      {"impossible alignment", [](Manifest &m) { m.globals.alignment = 24; }},
      {"relocation is out of range", [](Manifest &m) { m.globals.relocations[0] = 9; }},
      {"global is out of range", [](Manifest &m) { m.globals.symbols[0].size = 25; }},
  };
  for (const auto &fault : faults)
    EXPECT_TRUE(refusedWith(fault.first, [&] { readEverything(makeImage(fault.second)); }))
        << fault.first;
}

} // namespace
} // namespace ompspirv
