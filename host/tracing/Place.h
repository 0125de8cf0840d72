#pragma once

#include "host/api/Abi.h"

#include <compare>
#include <string>

namespace ompspirv::profile {

/// Where the program has asked for some work.
struct Place {
  /// That of the call which led into this library.
  static Place ofCaller();

  /// `file:line` if it can be told. For a call, that takes running `addr2line`.
  [[nodiscard]] std::string describe() const;
  auto operator<=>(const Place &) const = default;

  std::string text;   ///< A directive's file and line, or the file that holds the call.
  Address offset = 0; ///< Of the call in that file; 0 for a directive.
};

} // namespace ompspirv::profile
