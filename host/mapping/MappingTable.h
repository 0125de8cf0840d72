#pragma once

#include "host/api/Abi.h"
#include "omp-spirv/rtl.h"

#include <array>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace ompspirv {

/// The alignment of every block that the plugin allocates.
inline constexpr uint64_t blockAlignment = 64;
inline constexpr uint64_t maxAlignment = 4096;

/// A range of host memory that has a copy on a device.
struct Mapping {
  enum class Kind : uint8_t {
    Counted,    ///< Made by a map clause. Only this kind owns its device storage.
    Global,     ///< A declare-target variable or function.
    Associated, ///< Made by omp_target_associate_ptr.
  };

  Address base = 0; ///< Of the array or struct that the range is a part of.
  Address begin = 0;
  Address end = 0;
  Address device = 0;
  const char *name = nullptr;
  /// The device value of each attached pointer, by the pointer's host address.
  std::unique_ptr<std::map<Address, Address>> attached;
  /// For pointers that no clause attached: whether the device's copy was found equal to the host's.
  std::unique_ptr<std::map<Address, bool>> heldHostValue;

  uint64_t dynamicCount = 0;
  uint64_t holdCount = 0;
  /// Whether `holdCount` counts items that only hold Fortran's descriptors.
  bool holdsDescriptors = false;
  /// The last construct to change each count: a construct changes a count at most once.
  uint64_t dynamicCountedBy = 0;
  uint64_t holdCountedBy = 0;
  uint32_t users = 0; ///< List items of running constructs that point here.

  /// The kind of memory that holds the copy. A mapping in pinned host memory lasts for one region.
  tgt_rtl_memory memory = TGT_RTL_MEMORY_DEVICE;
  uint16_t padding = 0; ///< Bytes of the device block that precede `device`.
  Kind kind = Kind::Counted;
  bool madeByRegion = false; ///< Not by a data directive.
  bool arriving = false;     ///< Its first copy-in may not have finished.
  bool isInParcel = false;   ///< It lasts for one region, and does not own its storage.
  bool mayBeWritten = false; ///< Only for one in a parcel: by the region's kernel.
  bool wasQueued = false;    ///< A backlog may still use it.
  bool leaving = false;      ///< Its counts are spent, and its last user will remove it.

  [[nodiscard]] uint64_t size() const { return end - begin; }
  [[nodiscard]] Address translate(Address host) const { return device + (host - begin); }
  [[nodiscard]] bool contains(Address first, uint64_t bytes) const {
    return begin <= first && first < end && bytes <= end - first;
  }
};

/// One device's mappings, which never overlap. Hold `mutex` to use it.
class MappingTable {
public:
  /// The first mapping that overlaps the range. An empty range is a pointer, which also finds a
  /// section of the array that it points to.
  Mapping *find(Address begin, uint64_t size);
  Mapping &insert(Address base, Address begin, uint64_t size);
  void erase(Mapping &mapping);

  [[nodiscard]] const std::map<Address, Mapping> &all() const { return mappings; }
  /// Drops the names that point into a module that is being closed.
  void forgetNames(Address begin, Address end);
  void print(int device) const;

  std::mutex mutex;
  /// Mappings that are arriving or leaving. Other constructs wait on `settled` to use them.
  uint64_t unsettled = 0;
  std::condition_variable settled;
  /// Set for good once a construct has had to wait.
  bool contended = false;
  uint64_t lastConstruct = 0;

private:
  static constexpr unsigned recentBits = 12;
  static constexpr size_t maxSpareNodes = 1024;

  std::map<Address, Mapping> mappings;
  /// The table's erased nodes, kept for reuse so that a region need not call malloc. Their ranges
  /// are empty, so a stale pointer to one in `recent` matches no address.
  std::vector<std::map<Address, Mapping>::node_type> spareNodes;
  /// The last hit for each hash of an address, so that a region's cost does not depend on how many
  /// other mappings there are.
  std::array<Mapping *, size_t{1} << recentBits> recent{};
};

} // namespace ompspirv
