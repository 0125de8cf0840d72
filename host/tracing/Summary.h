// What LIBOMPTARGET_PLUGIN_PROFILE gathers. Table.cpp and Findings.cpp put it into words.
#pragma once

#include "host/tracing/Place.h"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace ompspirv::profile {

/// The least and the most of some numbers.
struct Extremes {
  void add(uint64_t value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }

  uint64_t least = UINT64_MAX;
  uint64_t most = 0;
};

struct KernelSummary {
  Place place;
  std::string plan;
  std::string missedPlan;
  int32_t registers = -1; ///< As in `tgt_rtl_kernel_description`.
  int32_t spillBytes = -1;
  Extremes teams;
  Extremes threads;

  /// Of the launches that filled little of the device, and why the longest of them did.
  uint64_t sparseNanoseconds = 0;
  uint64_t longestSparse = 0;
  std::string whySparse;
};

/// All launches of one kernel on one device, or all its transfers of one kind.
struct Row {
  uint64_t calls = 0;
  uint64_t nanoseconds = 0;
  Extremes length;
  uint64_t bytes = 0;
  std::optional<KernelSummary> kernel;
};

/// The copies of one directive or call that moved the same bytes as the last copy of that memory.
struct RepeatedCopies {
  uint64_t count = 0;
  uint64_t nanoseconds = 0;
  uint64_t bytes = 0;
  std::map<std::string, uint64_t> bytesByName;
};

struct Summary {
  [[nodiscard]] std::string table() const;
  /// A message for each kind of waste that takes much of the time.
  [[nodiscard]] std::vector<std::string> findings() const;

  /// By device and name.
  std::map<std::pair<int, std::string>, Row> rows;
  /// By place, and whether they went to the device.
  std::map<std::pair<Place, bool>, RepeatedCopies> repeatedCopies;
};

} // namespace ompspirv::profile
