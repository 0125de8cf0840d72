// The trace of LIBOMPTARGET_PROFILE and the table of LIBOMPTARGET_PLUGIN_PROFILE.
#pragma once

#include "host/api/Abi.h"
#include "omp-spirv/rtl.h"

#include <string>

namespace ompspirv {
class OffloadDevice;
}

namespace ompspirv::profile {

/// Set once, before any device is used.
inline bool active = false;

/// Reads the settings, and sets `active` if either asks for something.
void start();
/// Writes the trace and prints the table. Runs by itself at exit.
void finish();

enum class Transfer : uint8_t { ToDevice, ToHost, WithinDevice, Fill };

void recordKernel(const OffloadDevice &device, tgt_rtl_kernel *kernel, const char *symbol,
                  const tgt_rtl_launch &launch, tgt_rtl_timing time);
/// `host` is the host's side of a copy that has one.
void recordTransfer(int device, Transfer kind, uint64_t bytes, tgt_rtl_timing time,
                    const void *host = nullptr);

/// While it lives, this thread's transfers are those of a list item.
class CopiedItem {
public:
  explicit CopiedItem(const char *item) {
    if (active)
      name = item;
  }
  ~CopiedItem() {
    if (active)
      name = nullptr;
  }
  CopiedItem(const CopiedItem &) = delete;
  CopiedItem &operator=(const CopiedItem &) = delete;

  static inline thread_local const char *name = nullptr;
};

/// The time that a host thread spends in a directive or routine.
class HostSpan {
public:
  explicit HostSpan(const char *name, const Ident *location = nullptr, const char *kernel = nullptr)
      : name(name), location(location), kernel(kernel) {
    if (active)
      open();
  }
  ~HostSpan() {
    if (active)
      close();
  }
  HostSpan(const HostSpan &) = delete;
  HostSpan &operator=(const HostSpan &) = delete;

  /// Where it stands in the source; empty if that is not known.
  [[nodiscard]] std::string place() const;

private:
  static uint64_t now();
  void open();
  void close() const;

  const char *name;
  const Ident *location;
  const char *kernel; ///< Its symbol, or null.
  const HostSpan *outer = nullptr;
  uint64_t begin = 0;
};

} // namespace ompspirv::profile
