// The environment variables that steer the mock drivers. docs/backends.md lists them.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace ompspirv::mock {

inline std::string_view control(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

inline uint64_t controlNumber(const char *name, uint64_t byDefault) {
  const char *value = std::getenv(name);
  return value != nullptr ? std::strtoull(value, nullptr, 0) : byDefault;
}

inline bool lacks(std::string_view feature) {
  return control("OMP_SPIRV_MOCK_WITHOUT").find(feature) != std::string_view::npos;
}

/// Appends a line to the log, which many processes may share.
inline void note(std::string_view event) {
  static const int file = open(std::string(control("OMP_SPIRV_MOCK_LOG")).c_str(),
                               O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0)
    dprintf(file, "%.*s\n", static_cast<int>(event.size()), event.data());
}

inline std::string_view failingCall() {
  static const std::string_view name = control("OMP_SPIRV_MOCK_FAIL");
  return name;
}

/// Logs the call, and gives the code with which it must fail, if any.
inline std::optional<int64_t> intercept(std::string_view call, int64_t usualCode) {
  static std::atomic<uint64_t> calls = 0;
  static const std::string_view trigger = control("OMP_SPIRV_MOCK_FAIL_SINCE");
  static std::atomic<bool> armed = trigger.empty();
  note(call);
  if (call == trigger)
    armed = true;
  if (!armed || call != failingCall() || calls++ < controlNumber("OMP_SPIRV_MOCK_FAIL_AFTER", 0))
    return std::nullopt;
  return controlNumber("OMP_SPIRV_MOCK_FAIL_WITH", usualCode);
}

/// Ends the process in a way that no caller can ignore, nor mistake for the product's own abort.
[[noreturn]] inline void violation(const std::string &text) {
  std::fflush(nullptr);
  std::fprintf(stderr, "mock driver: misuse: %s\n", text.c_str());
  std::_Exit(70);
}

inline void require(bool holds, const char *otherwise) {
  if (!holds)
    violation(otherwise);
}

/// The one GPU that both the Level Zero and the OpenCL mock present.
inline constexpr uint32_t firstPciBus = 0x3a;

} // namespace ompspirv::mock
