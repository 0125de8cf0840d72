#pragma once

#include "omp-spirv/rtl.h"

#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <unistd.h>

namespace ompspirv::profile {

/// The file of LIBOMPTARGET_PROFILE. One thread at a time may use it.
class Trace {
public:
  /// In place of a device's number.
  static constexpr int host = -1;

  /// Throws `Error` if the file cannot be written.
  explicit Trace(std::string path);

  /// On this thread's track of that device.
  void add(int device, const std::string &name, const char *category, tgt_rtl_timing time,
           const nlohmann::json &details);
  /// Writes the file. The trace is of no further use.
  void finish();

private:
  void write(const nlohmann::json &event);

  const pid_t process = getpid();
  std::string path;
  std::FILE *spool = nullptr;
  std::set<long> tracks;
  bool hasEvents = false;
  bool lostEvents = false;
};

} // namespace ompspirv::profile
