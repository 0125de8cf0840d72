// What the user reads: errors, and the lines that LIBOMPTARGET_INFO asks for.
#pragma once

#include "common/Error.h"
#include "host/api/Abi.h"

#include <atomic>
#include <string>
#include <string_view>

namespace ompspirv {

/// The bits of LIBOMPTARGET_INFO.
enum class Info : uint8_t {
  Arguments = 1,
  Reuse = 2,
  Table = 4,
  Lifetime = 8,
  Launches = 16,
  Copies = 32,
  Unmapped = 64,
};

inline std::atomic<uint32_t> infoBits;

inline bool wants(Info topic) {
  return (infoBits.load(std::memory_order_relaxed) & static_cast<uint32_t>(topic)) != 0;
}

/// Writes one whole line to stderr, after the product's name.
void report(std::string_view text);

template <class... Parts>
void inform(int device, const Parts &...parts) {
  report(concat("device ", device, ": ", parts...));
}

/// Reports the error and aborts. A construct has no other way to fail: its caller would take a
/// failure for leave to run the region on the host.
[[noreturn]] void stop(std::string_view text);

/// For entry points that cannot return a failure.
template <class Action>
auto orStop(const Action &action) noexcept {
  try {
    return action();
  } catch (const std::exception &error) {
    stop(error.what());
  }
}

/// ` at file:line:column`, or nothing without -g.
std::string describeLocation(const Ident *location);
/// `file:line`, without the file's folder; or nothing without -g.
std::string describeLine(const Ident *location);
/// A list item as the user wrote it; without -g, `fallback`.
std::string describeName(const char *name, std::string_view fallback);
/// `'a[0:n]' (40 bytes at 0x...)`, or without -g only the second part.
std::string describeStorage(const char *name, Address begin, uint64_t size);
/// The function and line that clang encodes in a kernel's name.
std::string describeKernel(std::string_view name);
/// Leaves the parameters out of such a description, if it is long.
std::string shortenKernel(std::string description);
std::string hexadecimal(Address address);

} // namespace ompspirv
