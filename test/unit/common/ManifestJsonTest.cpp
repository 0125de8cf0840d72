#include "common/ManifestJson.h"

#include "Refusal.h"

namespace ompspirv {
namespace {

using Kind = ArgumentType::Kind;

/// Parses a manifest of one kernel, in whose text `old` has been replaced.
Manifest parseEdited(std::string_view old, std::string_view replacement) {
  Manifest manifest;
  manifest.kernels = {{.arguments = {{Kind::Pointer, 8}, {Kind::Float, 4}, {Kind::Bytes, 33}},
                       .reductionResults = UINT64_MAX,
                       .variants = {{.maxThreads = 7}}}};
  std::string text = printManifest(manifest);
  return parseManifest(text.replace(text.find(old), old.size(), replacement));
}

TEST(ManifestJson, KeepsAllBitsOfANumberAndSkipsUnknownKeys) {
  const Kernel kernel = parseEdited(R"("bare")", R"("later":[{}],"bare")").kernels.at(0);
  EXPECT_EQ(printArgumentTypes(kernel.arguments), "p8 f4 b33");
  EXPECT_EQ(kernel.argumentWords(), 7U);
  EXPECT_EQ(kernel.reductionResults, UINT64_MAX);
}

TEST(ManifestJson, DoesWithoutAnOptionalKey) {
  EXPECT_EQ(parseEdited("reductionResults", "other").kernels.at(0).reductionResults, 0U);
}

TEST(ManifestJson, TakesTheArgumentsOfFormatOneForWords) {
  const Kernel kernel =
      parseEdited(R"("arguments":"p8 f4 b33")", R"("argumentCount":2)").kernels.at(0);
  EXPECT_EQ(printArgumentTypes(kernel.arguments), "b8 b8");
}

TEST(ManifestJson, RefusesAnImpossibleArgument) {
  for (const char *type : {"x4", "f", "f0", "f-4", "f4,", "f4000000000"})
    EXPECT_TRUE(refusedWith("value for 'arguments'", [&] { parseEdited("f4", type); })) << type;
}

TEST(ManifestJson, NamesAMissingKey) {
  EXPECT_TRUE(refusedWith("lacks the key 'maxThreads'", [] { parseEdited("maxThreads", "x"); }));
}

TEST(ManifestJson, NamesAValueThatItsTypeCannotHold) {
  for (const char *value : {":-7", ":7.5", ":4294967303", R"(:"7")", ":[7]", ":null"})
    EXPECT_TRUE(refusedWith("value for 'maxThreads'", [&] { parseEdited(":7", value); })) << value;
}

TEST(ManifestJson, RefusesEndlessNesting) {
  const std::string nested = ':' + std::string(1000000, '[') + std::string(1000000, ']');
  EXPECT_TRUE(refusedWith("is not JSON", [&] { parseEdited(":7", nested); }));
}

} // namespace
} // namespace ompspirv
