#include "common/Settings.h"
#include "test/unit/common/Refusal.h"

#include <cstdlib>
#include <set>

namespace ompspirv {
namespace {

constexpr const char *variable = "OMP_SPIRV_UNIT_TEST";

Setting setTo(std::string_view values, const char *text) {
  setenv(variable, text, 1);
  return {variable, values, "", ""};
}

TEST(Settings, EmptyMeansUnset) {
  const Setting setting = setTo("NUMBER", "");
  EXPECT_FALSE(setting.text());
  EXPECT_FALSE(setting.choice());
  EXPECT_FALSE(setting.number());
  unsetenv(variable);
  EXPECT_FALSE(setting.text());
}

TEST(Settings, ChoiceIgnoresLetterCase) { EXPECT_EQ(setTo("cpu|gpu|all", "GpU").choice(), "gpu"); }

TEST(Settings, UnknownChoiceListsTheKnownOnes) {
  for (const char *text : {"fpga", "pu", "cpu|gpu", "|"})
    EXPECT_TRUE(refusedWith("the known ones are cpu, gpu, all", [&] {
      return setTo("cpu|gpu|all", text).choice();
    })) << text;
}

TEST(Settings, ReadsNumbers) {
  EXPECT_EQ(setTo("NUMBER", "-1").number(), -1);
  EXPECT_EQ(setTo("NUMBER", "0x30").number(), 48);
  EXPECT_EQ(setTo("NUMBER", "010").number(), 10);
  for (const char *text : {"one", "1K", "1.5", "99999999999999999999"})
    EXPECT_TRUE(refusedWith("a whole number", [&] { return setTo("NUMBER", text).number(); }))
        << text;
}

TEST(Settings, ReadsSizes) {
  EXPECT_EQ(setTo("BYTES", "0").number(), 0);
  EXPECT_EQ(setTo("BYTES", "64k").number(), 65536);
  EXPECT_EQ(setTo("BYTES", "8M").number(), 8388608);
  EXPECT_EQ(setTo("BYTES", "5G").number(), 5368709120);
  for (const char *text : {"-1", "K", "1T", "1KK", "1.5G", "9000000000G"})
    EXPECT_TRUE(refusedWith("a size such as", [&] { return setTo("BYTES", text).number(); }))
        << text;
}

TEST(Settings, EachNameIsListedOnce) {
  std::set<std::string> names;
  for (const Setting *setting : settings::all)
    EXPECT_TRUE(names.insert(setting->name).second) << setting->name;
}

} // namespace
} // namespace ompspirv
