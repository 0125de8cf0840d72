// How a call of HIP's fails: it returns a code, which also becomes the thread's last error.
#pragma once

#include <hip/hip_runtime_api.h>

#include <exception>

namespace ompspirv::hip {

/// A fault of the caller's that its code describes well enough. Any other exception has a text
/// that says more than a code can, so that is printed too.
struct Refusal {
  hipError_t code;
};

inline void require(bool holds, hipError_t otherwise = hipErrorInvalidValue) {
  if (!holds)
    throw Refusal{otherwise};
}

/// Where a call is to put a result.
template <class T>
T &result(T *pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Call it in a handler. `usual` is the code for an exception that has none.
hipError_t noteFailure(hipError_t usual) noexcept;

template <class Body>
hipError_t attempt(const Body &body, hipError_t usual = hipErrorLaunchFailure) noexcept {
  try {
    body();
    return hipSuccess;
  } catch (...) {
    return noteFailure(usual);
  }
}

/// Runs a step whose failures have a code of their own.
template <class Body>
auto failingWith(hipError_t code, const Body &body) {
  try {
    return body();
  } catch (const std::exception &) {
    throw Refusal{noteFailure(code)};
  }
}

} // namespace ompspirv::hip
