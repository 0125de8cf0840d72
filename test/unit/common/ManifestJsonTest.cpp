#include "common/ManifestJson.h"

#include "Refusal.h"

namespace ompspirv {
namespace {

/// Parses a manifest of one kernel, in whose text `old` has been replaced.
Manifest parseEdited(std::string_view old, std::string_view replacement) {
  Manifest manifest;
  manifest.kernels = {{.argumentCount = 7, .reductionResults = UINT64_MAX, .variants = {{}}}};
  std::string text = printManifest(manifest);
  return parseManifest(text.replace(text.find(old), old.size(), replacement));
}

TEST(ManifestJson, KeepsAllBitsOfANumberAndSkipsUnknownKeys) {
  const Kernel kernel = parseEdited(R"("bare")", R"("later":[{}],"bare")").kernels.at(0);
  EXPECT_EQ(kernel.argumentCount, 7U);
  EXPECT_EQ(kernel.reductionResults, UINT64_MAX);
}

TEST(ManifestJson, DoesWithoutAnOptionalKey) {
  EXPECT_EQ(parseEdited("reductionResults", "other").kernels.at(0).reductionResults, 0U);
}

TEST(ManifestJson, NamesAMissingKey) {
  EXPECT_TRUE(refusedWith("lacks the key 'maxThreads'", [] { parseEdited("maxThreads", "x"); }));
}

TEST(ManifestJson, NamesAValueThatItsTypeCannotHold) {
  for (const char *value : {":-7", ":7.5", ":4294967303", R"(:"7")", ":[7]", ":null"})
    EXPECT_TRUE(refusedWith("value for 'argumentCount'", [&] { parseEdited(":7", value); }))
        << value;
}

TEST(ManifestJson, RefusesEndlessNesting) {
  const std::string nested = ':' + std::string(1000000, '[') + std::string(1000000, ']');
  EXPECT_TRUE(refusedWith("is not JSON", [&] { parseEdited(":7", nested); }));
}

} // namespace
} // namespace ompspirv
