#pragma once

#include "common/Error.h"

#include <gtest/gtest.h>

namespace ompspirv {

/// Succeeds if `action` throws an `Error` whose text contains `expected`.
template <class Action>
testing::AssertionResult refusedWith(std::string_view expected, Action action) {
  try {
    action();
  } catch (const Error &error) {
    if (std::string_view(error.what()).find(expected) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "refused with: " << error.what();
  }
  return testing::AssertionFailure() << "accepted";
}

} // namespace ompspirv
