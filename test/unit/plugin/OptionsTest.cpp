#include "core/Options.h"
#include "common/Error.h"

#include <gmock/gmock.h>

namespace ompspirv {
namespace {

Options optionsWith(const char *name, const char *value) {
  setenv(name, value, 1);
  const std::unique_ptr<const char, int (*)(const char *)> removal(name, unsetenv);
  return Options::fromEnvironment();
}

void expectRefusal(const char *name, const char *value, const char *text) {
  EXPECT_THAT([=] { optionsWith(name, value); },
              testing::ThrowsMessage<Error>(
                  testing::AllOf(testing::HasSubstr(name), testing::HasSubstr(text))));
}

TEST(OptionsTest, ValuesAreReadInEverySpelling) {
  EXPECT_EQ(optionsWith("LIBOMPTARGET_PLUGIN", "LEVEL0").backend, "level_zero");
  EXPECT_EQ(optionsWith("LIBOMPTARGET_PLUGIN", "Cuda").backend, "cuda");
  EXPECT_EQ(optionsWith("LIBOMPTARGET_PLUGIN", "spirv").backend, "");
  EXPECT_EQ(optionsWith("LIBOMPTARGET_SPIRV_SHAPE", "GPU").shape, Shape::Gpu);
  EXPECT_EQ(optionsWith("LIBOMPTARGET_HEAP_SIZE", "2g").heapBytes, uint64_t{2} << 30);
}

TEST(OptionsTest, ABadValueIsRefusedWithWhatWouldDo) {
  expectRefusal("LIBOMPTARGET_PLUGIN", "vulkan", "spirv, opencl, level_zero, level0, cuda, amd");
  expectRefusal("LIBOMPTARGET_DEVICETYPE", "fpga", "gpu, cpu, all");
  expectRefusal("LIBOMPTARGET_DEVICES", "tile", "device, subdevice");
  expectRefusal("LIBOMPTARGET_SPIRV_SHAPE", "round", "cpu, gpu");
  expectRefusal("LIBOMPTARGET_HEAP_SIZE", "65G", "from 0 to 68719476736");
  expectRefusal("LIBOMPTARGET_STACK_SIZE", "0", "from 1 to");
  expectRefusal("LIBOMPTARGET_SPIRV_PRINTF_SIZE", "lots", "a size such as");
  expectRefusal("OMP_NUM_TEAMS", "-1", "from 0 to");
}

} // namespace
} // namespace ompspirv
