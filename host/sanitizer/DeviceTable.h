#pragma once

#include "host/sanitizer/Ledger.h"
#include "host/sanitizer/SideQueue.h"

namespace ompspirv::sanitizer {

/// A device's copy of the ledger, for one launch at a time. Hold `mutex` to use it.
class DeviceTable {
public:
  static DeviceTable &of(OffloadDevice &device);

  /// Writes what the ledger says now, for a kernel of that image.
  void send(const SideQueue &queue, const CheckedImage &image, bool allowsUnknown);
  void fetch(const SideQueue &queue);
  /// Code without checks may have used the heap, so what its shadow says may be false.
  void distrustHeap() { isHeapDistrusted = true; }

  [[nodiscard]] checks::Table &header() { return *reinterpret_cast<checks::Table *>(words.data()); }
  /// Those of a record in `records`.
  [[nodiscard]] std::span<const checks::Marks> marksOf(size_t index) {
    return std::span(marks).subspan(index * header().marksPerBlock, header().marksPerBlock);
  }

  std::mutex mutex;
  /// Those whose blocks have marks.
  std::vector<RecordPointer> records;

private:
  explicit DeviceTable(OffloadDevice &device) : device(device) {}
  [[nodiscard]] std::span<checks::Block> blocks() {
    return {reinterpret_cast<checks::Block *>(&header() + 1), header().blockCount};
  }
  void gather(bool allowsUnknown);
  /// Gives the address of the first marks.
  Address makeRoom();
  void prepareHeap(const SideQueue &queue);
  Address allocate(uint64_t size);

  OffloadDevice &device;
  std::vector<uint64_t> words;
  std::vector<checks::Marks> marks;
  Address marksAddress = 0;
  Address storage = 0;
  uint64_t storageBytes = 0;
  Address heapShadow = 0;
  bool isHeapMarked = false;
  std::atomic<bool> isHeapDistrusted = false;
};

} // namespace ompspirv::sanitizer
