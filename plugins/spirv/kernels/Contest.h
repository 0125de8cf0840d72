#pragma once

#include "backends/Backend.h"

#include <algorithm>
#include <array>

namespace ompspirv {

/// Lets two programs take a few launches in turn, and finds out whether the second is faster.
class Contest {
public:
  /// The next launch's place, which must be filled before the next call. Null once all are taken.
  [[nodiscard]] LaunchTimes *takeTurn() { return taken < turns.size() ? &turns[taken++] : nullptr; }
  [[nodiscard]] bool isChallengersTurn() const { return taken % 2 == 0; }

  /// Nothing until all its launches are done.
  [[nodiscard]] std::optional<bool> hasChallengerWon() const {
    if (taken < turns.size())
      return std::nullopt;
    std::array best{UINT64_MAX, UINT64_MAX};
    for (size_t turn = turns.size(); turn-- != 0;) {
      const auto &[start, end] = turns[turn];
      if (!end)
        return false;
      if (!end->isDone())
        return std::nullopt;
      best[turn % 2] = std::min(best[turn % 2], end->nanosecondsSince(*start));
    }
    return best[1] + (best[1] / 100) < best[0];
  }

private:
  std::array<LaunchTimes, 8> turns;
  size_t taken = 0;
};

} // namespace ompspirv
