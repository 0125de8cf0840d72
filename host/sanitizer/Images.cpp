// Finds which images have checks, and gives every image's globals their records.
#include "host/process/ExitWatch.h"
#include "host/sanitizer/DeviceTable.h"
#include "host/sanitizer/HostCopies.h"
#include "host/sanitizer/Reports.h"
#include "host/tracing/Report.h"
#include "omp-spirv/Image.h"

#include <cstring>

namespace ompspirv::sanitizer {
namespace {

/// The records that each loaded image wants. Images can share a variable, which then outlives the
/// first of them. The ledger's lock guards this.
std::map<const tgt_rtl_image *, std::vector<RecordPointer>> &globalsByImage() {
  static auto *const all = new std::map<const tgt_rtl_image *, std::vector<RecordPointer>>;
  return *all;
}

class ImageReader {
public:
  ImageReader(OffloadDevice &device, const OffloadDevice::LoadedModule &loaded)
      : device(device), loaded(loaded), image(loaded.module.image),
        globals(image.manifest().globals) {
    if (globals.initial.size != 0)
      initial = image.read(globals.initial);
  }

  [[nodiscard]] bool hasConstructors() const {
    return std::ranges::count(image.manifest().kernels, constructorKernel,
                              &ompspirv::Kernel::name) != 0;
  }

  [[nodiscard]] std::shared_ptr<const CheckedImage> readChecks() const {
    const auto table = std::ranges::find(globals.symbols, checks::tableSymbol, &Symbol::name);
    const auto texts = std::ranges::find(globals.symbols, checks::textsSymbol, &Symbol::name);
    if (table == globals.symbols.end() || texts == globals.symbols.end())
      return nullptr;
    const std::span bytes = initialValueOf(*texts);
    return std::make_shared<CheckedImage>(
        CheckedImage{.tableCell = addressOnDevice(*table), .texts = {bytes.begin(), bytes.end()}});
  }

  /// One for each variable that the host can name, and for what lies between those.
  [[nodiscard]] std::vector<RecordPointer> readGlobals() const {
    std::unordered_map<Address, Address> hostAddresses;
    for (const auto &[host, onDevice] : loaded.globals)
      hostAddresses[onDevice] = host;
    std::vector<RecordPointer> records;
    Address buffer = 0;
    for (const Symbol &symbol : globals.symbols) {
      const Address begin = addressOnDevice(symbol);
      if (Ledger::get().find(device, begin) == nullptr)
        buffer = begin - symbol.offset;
      Record &record =
          *records.emplace_back(makeRecord(Record::Kind::Variable, begin, symbol.size));
      record.name = describeName(symbol.name.c_str(), "");
      if (hostAddresses.contains(begin) && !symbol.name.ends_with("_decl_tgt_ref_ptr"))
        watch(record, symbol, hostAddresses.at(begin));
    }
    uint64_t done = 0;
    const auto coverUpTo = [&](uint64_t end) {
      if (buffer != 0 && done + sizeof(uint32_t) < end) // Anything smaller is only a gap.
        records.push_back(makeRecord(Record::Kind::OtherGlobals, buffer + done, end - done));
    };
    for (const Symbol &symbol : globals.symbols) {
      coverUpTo(symbol.offset);
      done = symbol.offset + symbol.size;
    }
    coverUpTo(globals.size);
    return records;
  }

private:
  [[nodiscard]] Address addressOnDevice(const Symbol &symbol) const {
    void *address = nullptr;
    uint64_t size = 0;
    device.plugin.check(
        device.plugin.get_global(loaded.handle, symbol.name.c_str(), &address, &size));
    return addressOf(address);
  }

  /// Zeros at its end may be left out.
  [[nodiscard]] std::span<const char> initialValueOf(const Symbol &symbol) const {
    const std::span rest = initial.subspan(std::min<size_t>(symbol.offset, initial.size()));
    return rest.first(std::min<size_t>(symbol.size, rest.size()));
  }

  [[nodiscard]] RecordPointer makeRecord(Record::Kind kind, Address begin, uint64_t size) const {
    return std::make_shared<Record>(Record{.kind = kind,
                                           .device = &device,
                                           .outerBegin = begin,
                                           .outerEnd = begin + size,
                                           .begin = begin,
                                           .end = begin + size});
  }

  /// The host may have changed it before the image was loaded, so the first hashes are the image's.
  void watch(Record &record, const Symbol &symbol, Address host) const {
    record.host = host;
    watchHostCopy(record);
    const bool holdsAddresses = std::ranges::any_of(
        globals.relocations, [&](uint64_t offset) { return offset - symbol.offset < symbol.size; });
    if (holdsAddresses || hasConstructors())
      updateHashes(record, checks::allParts);
    else
      hashInitialValue(record, initialValueOf(symbol));
  }

  OffloadDevice &device;
  const OffloadDevice::LoadedModule &loaded;
  const Image image;
  const Globals &globals;
  std::span<const char> initial;
};

} // namespace

void activateFor(std::span<const char> image) {
  ImageHeader header{};
  if (image.size() < sizeof header)
    return;
  std::memcpy(&header, image.data(), sizeof header);
  const std::span rest = image.subspan(sizeof header);
  if (memmem(rest.data(), std::min<size_t>(header.manifestBytes, rest.size()), checks::tableSymbol,
             std::strlen(checks::tableSymbol)) == nullptr)
    return;
  if (!active.exchange(true) && hasUnrecordedMemory)
    report("warning: a device was in use before any code with -fsanitize=address was loaded, so "
           "pointers without a mapping will not be found; link the executable with it too");
}

void imageLoaded(OffloadDevice &device, const OffloadDevice::LoadedModule &image) {
  const ImageReader reader(device, image);
  if (reader.hasConstructors())
    DeviceTable::of(device).distrustHeap();
  Ledger &ledger = Ledger::get();
  const std::scoped_lock lock(ledger.mutex);
  if (auto checked = reader.readChecks())
    ledger.checkedImages[image.handle] = std::move(checked);
  for (const RecordPointer &record : globalsByImage()[image.handle] = reader.readGlobals())
    ledger.add(record);
}

void imageUnloading(OffloadDevice &device, tgt_rtl_image *image) {
  Ledger &ledger = Ledger::get();
  std::unique_lock lock(ledger.mutex);
  for (const RecordPointer &record : globalsByImage()[image])
    if (ledger.find(device, record->begin) == record)
      ledger.live.erase({record->outerEnd, record->device});
  globalsByImage().erase(image);
  for (const auto &[other, records] : globalsByImage())
    for (const RecordPointer &record : records)
      ledger.add(record);
  if (isExiting())
    for (const auto &[key, record] : ledger.live)
      warnIfDropped(*record, "still mapped when the program ends");
  const auto checked = ledger.checkedImages.extract(image);
  lock.unlock();

  // The table would be out of date for its destructors.
  DeviceTable::of(device).distrustHeap();
  if (!checked.empty())
    SideQueue::fillNow(device, checked.mapped()->tableCell, 0, sizeof(Address));
}

} // namespace ompspirv::sanitizer
