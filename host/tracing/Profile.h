// The trace of LIBOMPTARGET_PROFILE and the table of LIBOMPTARGET_PLUGIN_PROFILE.
#pragma once

#include "host/api/Abi.h"
#include "omp-spirv/rtl.h"

#include <string>

namespace ompspirv::profile {

/// Set once, before any device is used.
inline bool active = false;

/// Reads the settings, and sets `active` if either asks for something.
void start();
/// Writes the trace and prints the table. Runs by itself at exit.
void finish();

void recordKernel(int device, const char *name, const tgt_rtl_launch &launch, tgt_rtl_timing time);
void recordTransfer(int device, const char *kind, uint64_t bytes, tgt_rtl_timing time);

/// The time that a host thread spends in a directive or routine.
class HostSpan {
public:
  explicit HostSpan(const char *name, const Ident *location = nullptr)
      : name(name), location(location), begin(active ? now() : 0) {}
  ~HostSpan() {
    if (active)
      record();
  }
  HostSpan(const HostSpan &) = delete;
  HostSpan &operator=(const HostSpan &) = delete;

private:
  static uint64_t now();
  void record() const;

  const char *name;
  const Ident *location;
  uint64_t begin;
};

} // namespace ompspirv::profile
