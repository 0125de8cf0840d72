// What the user reads. Hold the ledger's lock.
#pragma once

#include "host/sanitizer/Ledger.h"

namespace ompspirv::sanitizer {

struct FailedLaunch {
  OffloadDevice &device;
  const CheckedImage &image;
  const char *kernel;
  const tgt_rtl_launch &request;
  const InDirective *directive; ///< Null in HIP.
  const checks::Fault &fault;
};

/// What went wrong, in words.
struct Diagnosis {
  std::string what; ///< Follows "a kernel reads" or "a kernel writes".
  std::string memory;
  std::string remedy;
};
Diagnosis diagnose(const FailedLaunch &launch, const Site &site);
Diagnosis diagnoseAt(const Record &record, Address address, uint64_t bytes);

/// As in `'a[0:n]' (400 bytes at 0x...), mapped at x.c:3:1`.
std::string describe(const Record &record);

[[noreturn]] void stopForFault(const FailedLaunch &launch);
[[noreturn]] void stopForCopy(const Record &record, Address begin, uint64_t size,
                              checks::Access access);
void warnOfStaleRead(const Record &record, const Site &site);
/// `fate` is what becomes of the mapping, as in "unmapped at x.c:9:1".
void warnIfDropped(Record &record, const std::string &fate);

} // namespace ompspirv::sanitizer
