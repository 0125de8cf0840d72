// The header-only library, the heap and the string functions agree with the host's.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "Inputs/agree.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>

void compute(int index, long *out) {
  std::array<int, 40> values{};
  std::iota(values.begin(), values.end(), index);
  std::ranges::transform(values, values.begin(), [](int value) { return value * 37 % 101; });
  std::sort(values.begin(), values.end());
  const std::span<const int> middle = std::span(values).subspan(5, 20);
  const auto [least, most] = std::ranges::minmax(middle);
  const std::optional<std::tuple<int, char>> maybe =
      index % 2 == 0 ? std::optional(std::tuple(least, 'x')) : std::nullopt;
  *out++ = std::accumulate(middle.begin(), middle.end(), long{most});
  *out++ = std::get<0>(maybe.value_or(std::tuple(-1, 'y')));

  const auto text = std::make_unique<char[]>(64 + index);
  strncpy(text.get(), "alpha, beta;gamma", 30);
  memset(text.get() + index % 4, 'z', index % 3);
  memmove(text.get() + 2, text.get(), 5 + index % 7);
  strncat(text.get(), "-delta", index % 8);
  *out++ = strlen(text.get()) + 100 * strcspn(text.get(), ";") + 10000 * strspn(text.get(), "alz");
  *out++ = strstr(text.get(), "mma") - strrchr(text.get(), 'a');
  *out++ = (strcmp(text.get(), "alb") > 0) + 2 * (memcmp(text.get(), "alal", index % 5) == 0);
}

int main() { checkAgainstHost<long, 5, compute>(300, std::equal_to()); }
