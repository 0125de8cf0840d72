// What is known of all the memory that kernels may use.
#pragma once

#include "common/Settings.h"
#include "host/sanitizer/CallStack.h"
#include "host/sanitizer/Sanitizer.h"
#include "omp-spirv/Checks.h"

#include <deque>
#include <optional>

namespace ompspirv::sanitizer {

/// An access in the source.
struct Site {
  std::string location; ///< Empty without -g.
  std::string function;
  std::string variable; ///< Likewise.
  std::string kernel;
};

/// Where the program made a block, or ended it: at a directive, or else in a call.
struct Event {
  static Event here();
  /// ` at file:line`, or nothing if that is not known.
  [[nodiscard]] std::string describe() const;

  std::string directive;
  CallStack calls;
};

struct Record {
  enum class Kind : uint8_t { Allocation, Mapping, Firstprivate, Variable, OtherGlobals };

  [[nodiscard]] uint64_t size() const { return end - begin; }
  [[nodiscard]] uint32_t partShift() const;
  /// For a range of device addresses inside it.
  [[nodiscard]] uint32_t partsOf(Address first, uint64_t bytes) const {
    return checks::partsOf(first - begin, bytes, partShift());
  }
  [[nodiscard]] bool isInReachOf(const OffloadDevice &user) const {
    return device == &user || memory != TGT_RTL_MEMORY_DEVICE;
  }

  Kind kind;
  OffloadDevice *device;
  tgt_rtl_memory memory = TGT_RTL_MEMORY_DEVICE;
  Address outerBegin;
  Address outerEnd;
  Address begin;
  Address end;
  std::string name; ///< In quotes, or empty.
  Event made;
  Event ended;
  uint32_t definedParts = checks::allParts;

  Address host = 0;
  /// For each part of the host's copy, its hash when that last agreed with the device's. Empty for
  /// a mapping that lasts for one region.
  std::vector<std::optional<size_t>> hostHashes;
  /// A kernel's write that nothing has read since.
  std::optional<Site> unreadWrite;
  bool isExposed = false;
  bool isFreed = false;
  bool holdsMemory = true; ///< A freed block does for a while.
};
using RecordPointer = std::shared_ptr<Record>;

struct CheckedImage {
  [[nodiscard]] std::string_view text(uint64_t offset) const;
  [[nodiscard]] Site site(uint32_t offset, const char *kernel) const;

  Address tableCell;
  mutable Address tableAddress = 0; ///< What the cell holds. The `DeviceTable` guards it.
  std::string texts;
};

/// Hold `mutex` to use it.
class Ledger {
public:
  static Ledger &get();

  /// The live block of that device, or of shared memory, whose outer range has the address.
  RecordPointer find(const OffloadDevice &device, Address address) const;
  /// The same among those that have been freed and still hold their memory.
  RecordPointer findFreed(const OffloadDevice &device, Address address) const;
  /// Unless it overlaps another.
  void add(const RecordPointer &record);

  /// Besides addresses: what is unwritten, stale or lost.
  const bool checksValues = settings::checks.choice() != "addresses";

  std::mutex mutex;
  /// By the end of the outer range. Devices need not have one space of addresses.
  std::map<std::pair<Address, const OffloadDevice *>, RecordPointer> live;
  std::deque<RecordPointer> freed;       ///< Oldest first.
  std::map<Address, Address> hostRanges; ///< The end of each, by its start.
  std::map<const tgt_rtl_image *, std::shared_ptr<const CheckedImage>> checkedImages;
  bool isDriverExposed = false;
};

} // namespace ompspirv::sanitizer
