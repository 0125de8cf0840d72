#include "Fixture.h"

#include <cstring>

namespace ompspirv::test {

class Images : public OnDevice {
protected:
  /// Why an image with this one module does not run.
  std::string refusalOf(const std::string &spirv, uint32_t arguments = 0) {
    ImageMaker maker;
    maker.add("k", spirv, arguments);
    return errorOf(launch(find(load(maker), "k"), std::vector<uint64_t>(arguments)));
  }

  static std::string withInstruction(std::string spirv, size_t offset,
                                     const std::vector<uint32_t> &words) {
    return spirv.insert(offset, reinterpret_cast<const char *>(words.data()), words.size() * 4);
  }

  static std::string needingPipes(const std::string &spirv) {
    return withInstruction(spirv, 20, {2 << 16 | 17, 17});
  }
};

TEST_F(Images, GlobalsAreInitialisedRelocatedConstructedAndDestroyed) {
  uint64_t *witness = upload<uint64_t>({0});
  const std::array<uint64_t, 3> initial{7, 16, address(witness)};
  ImageMaker maker;
  maker.manifest.globals = {
      .size = 100000,
      .alignment = 4096,
      .initial = maker.writer.add({reinterpret_cast<const char *>(initial.data()), sizeof initial}),
      .relocations = {8},
      .symbols = {{"head", 0, 24}, {"zeros", 24, 99976}}};
  maker.add(constructorKernel, module("construct"), 0, {.launchFields = {LaunchField::Globals}});
  maker.add(destructorKernel, module("destruct"), 0, {.launchFields = {LaunchField::Globals}});
  const std::string bytes = maker.finish();

  // The second load gets the first one's memory back.
  for (int round = 0; round < 2; ++round) {
    tgt_rtl_image *image = nullptr;
    ok(__tgt_rtl_load_binary(0, bytes.data(), bytes.size(), 0, 1, &image));
    void *global = nullptr;
    uint64_t size = 0;
    ok(__tgt_rtl_get_global(image, "head", &global, &size));
    EXPECT_EQ(address(global) % 4096, 0U);
    EXPECT_EQ(download(static_cast<uint64_t *>(global), 2),
              (std::vector<uint64_t>{107, address(global) + 16}));
    ok(__tgt_rtl_get_global(image, "zeros", &global, &size));
    EXPECT_EQ(download(static_cast<char *>(global), size), std::vector<char>(99976));
    write(static_cast<char *>(global), std::vector<char>(size, 1));
    EXPECT_THAT(errorOf(__tgt_rtl_get_global(image, "absent", &global, &size)),
                HasSubstr("no variable absent"));
    ok(__tgt_rtl_unload_binary(image));
    EXPECT_EQ(download(witness)[0], 107U);
  }
}

TEST_F(Images, EveryCutAndEveryChangedByteIsRefused) {
  ImageMaker maker;
  maker.add("k", module("empty"), 0);
  const std::string whole = maker.finish();
  const auto refusal = [&](const std::string &bytes) {
    tgt_rtl_image *image = nullptr;
    std::string error = errorOf(__tgt_rtl_load_binary(0, bytes.data(), bytes.size(), 0, 1, &image));
    if (image != nullptr) {
      error = errorOf(launch(find(image, "k"), {}));
      ok(__tgt_rtl_synchronize(queue));
      ok(__tgt_rtl_unload_binary(image));
    }
    return error;
  };
  for (size_t position = 0; position < whole.size(); ++position) {
    std::string changed = whole;
    changed[position] ^= 0x10;
    ASSERT_THAT(refusal(changed), HasSubstr("SPIR-V image")) << position;
    ASSERT_THAT(refusal(whole.substr(0, position)), HasSubstr("image is damaged")) << position;
  }
  EXPECT_EQ(refusal(whole), "no error");
}

TEST_F(Images, AModuleThatIsNotValidIsRefused) {
  const std::string valid = module("empty");
  EXPECT_THAT(refusalOf("this is not a module...."), HasSubstr("is not SPIR-V"));
  EXPECT_THAT(refusalOf(valid.substr(0, 24)), HasSubstr("cut short"));
  EXPECT_THAT(refusalOf(valid.substr(0, valid.size() - 4)), HasSubstr("The validator says"));
  EXPECT_THAT(refusalOf(valid, 1), HasSubstr("lacks the entry point"));
}

TEST_F(Images, AMissingCapabilityFailsOnlyTheKernelThatNeedsIt) {
  ImageMaker maker;
  maker.add("piped", needingPipes(module("store")), 2);
  const Blob plain = maker.writer.add(module("store"));
  std::vector<Variant> &variants = maker.add("either", needingPipes(module("store")), 2).variants;
  variants.push_back({.shape = Shape::Cpu, .spirv = plain});
  variants.push_back({.shape = Shape::Gpu, .spirv = plain});
  tgt_rtl_image *image = load(maker);

  uint64_t *word = upload<uint64_t>({0});
  EXPECT_THAT(errorOf(launch(find(image, "piped"), {address(word), 1})),
              AllOf(HasSubstr("kernel piped"), HasSubstr(info.name), HasSubstr("needs Pipes")));
  run(find(image, "either"), {address(word), 2});
  EXPECT_EQ(download(word)[0], 2U);
}

TEST_F(Images, NativeCodeForAnotherDeviceIsPassedOver) {
  ImageMaker maker;
  const Blob foreign = maker.writer.add(std::string("code for a card that is not here"));
  maker.add("k", module("store"), 2, {.native = {{"sm_990", foreign}, {"xyz", foreign}}});
  uint64_t *word = upload<uint64_t>({0});
  run(find(load(maker), "k"), {address(word), 3});
  EXPECT_EQ(download(word)[0], 3U);
}

TEST_F(Images, AModulesNeedsAreListed) {
  const std::string spirv = module("halve_double");
  const char *needs = nullptr;
  ok(__tgt_rtl_get_module_needs(spirv.data(), spirv.size(), &needs));
  EXPECT_THAT(needs, AllOf(HasSubstr("Kernel"), HasSubstr("Float64")));
}

} // namespace ompspirv::test
