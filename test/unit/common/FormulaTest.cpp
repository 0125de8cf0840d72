#include "omp-spirv/Formula.h"

#include <gtest/gtest.h>

namespace ompspirv {
namespace {

using enum Operation;

struct Step {
  Operation operation;
  uint64_t bits = 64;
  uint64_t parameter = 0;
};

std::optional<uint64_t> valueOf(std::initializer_list<Step> steps,
                                const std::vector<uint64_t> &arguments = {}) {
  Formula formula;
  for (const Step &step : steps)
    formula.insert(formula.end(),
                   {static_cast<uint64_t>(step.operation), step.bits, step.parameter});
  return evaluate(formula, arguments);
}

TEST(Formula, IgnoresWhatLiesAboveANarrowArgument) {
  EXPECT_EQ(valueOf({{Argument, 32, 1}, {Constant, 32, 3}, {Multiply, 32}}, {0, 0xab00000007}), 21);
}

TEST(Formula, TakesSignsAtTheOperandsWidth) {
  constexpr uint64_t minusSix = 0xfffffffa;
  EXPECT_EQ(valueOf({{Constant, 32, minusSix}, {SignExtend, 64, 32}}), -6);
  EXPECT_EQ(valueOf({{Constant, 32, minusSix}, {Constant, 32, 0}, {LessSigned, 1, 32}}), 1);
  EXPECT_EQ(valueOf({{Constant, 32, minusSix}, {Constant, 32, 0}, {Less, 1, 32}}), 0);
  EXPECT_EQ(
      valueOf({{Constant, 32, minusSix}, {Constant, 32, minusSix + 4}, {DivideSigned, 32, 32}}), 3);
}

TEST(Formula, DividesByZeroWithoutATrap) {
  EXPECT_EQ(valueOf({{Constant, 64, 5}, {Constant}, {Divide}}), 0);
  EXPECT_EQ(valueOf({{Constant, 64, 5}, {Constant}, {DivideSigned, 64, 64}}), 0);
}

TEST(Formula, RefusesMalformedSteps) {
  EXPECT_FALSE(valueOf({}));
  EXPECT_FALSE(valueOf({{Constant}, {Add}}));
  EXPECT_FALSE(valueOf({{Constant}, {Constant}}));
  EXPECT_FALSE(valueOf({{Constant, 65}}));
  EXPECT_FALSE(valueOf({{Argument, 64, 1}}, {7}));
}

} // namespace
} // namespace ompspirv
