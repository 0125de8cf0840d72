#pragma once

#include "host/api/Libomp.h"
#include "host/devices/Runtime.h"
#include "host/stock/Stock.h"
#include "host/tracing/Ompt.h"
#include "host/tracing/Report.h"

namespace ompspirv {

inline constexpr int routineSuccess = 0;
inline constexpr int routineFailure = -1;

/// The device that a routine's argument names. A wrong number stops the program, as in a directive.
inline Target routineTarget(const char *routine, int number) noexcept {
  try {
    return Runtime::get().forRoutine(number);
  } catch (const std::exception &error) {
    stop(concat(routine, ": ", error.what()));
  }
}

/// Runs the body of a routine that has a value for failure. Programs seldom check that value, so
/// the cause is reported too.
template <class Result, class Body>
Result orFailWith(Result failure, const char *routine, const Body &body) noexcept {
  try {
    return body();
  } catch (const std::exception &error) {
    report(concat(routine, " failed: ", error.what()));
    return failure;
  }
}

} // namespace ompspirv
