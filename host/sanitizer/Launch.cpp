// Runs a kernel with the table beside it, and learns from what the kernel marked there.
#include "host/mapping/HostMemory.h"
#include "host/sanitizer/DeviceTable.h"
#include "host/sanitizer/HostCopies.h"
#include "host/sanitizer/Reports.h"

#include <sys/mman.h>

namespace ompspirv::sanitizer {
namespace {

/// Whether a value looks like memory from a GPU's own API, as `is_device_ptr` may pass. Drivers
/// reserve such addresses in the process, or give them a top byte that no host address has.
bool isForeignDeviceMemory(OffloadDevice &device, Address value) {
  constexpr Address pageBytes = 4096;
  constexpr Address intelsTopBits = 0xff00;
  if (device.info.is_gpu == 0 ||
      device.plugin.is_device_memory(device.index, pointerTo(value)) != 0)
    return false;
  return value >> 48 == intelsTopBits ||
         (value >> 40 != 0 && msync(pointerTo(value & -pageBytes), pageBytes, MS_ASYNC) == 0 &&
          !isHostMemory(value));
}

bool mayUseUnknownMemory(OffloadDevice &device, std::span<const Item> items) {
  if (device.sharesHostMemory || hasUnrecordedMemory ||
      std::ranges::any_of(items, [&](const Item &item) {
        return item.role != Item::Role::Private &&
               (item.mapping == nullptr || item.mapping->kind == Mapping::Kind::Associated) &&
               isForeignDeviceMemory(device, item.deviceBase());
      }))
    return true;
  const std::scoped_lock lock(Ledger::get().mutex);
  return Ledger::get().isDriverExposed;
}

/// A kernel without checks may read or write anything.
void assumeAllUsed(OffloadDevice &device) {
  DeviceTable::of(device).distrustHeap();
  const std::scoped_lock lock(Ledger::get().mutex);
  for (const auto &[key, record] : Ledger::get().live) {
    record->unreadWrite.reset();
    forgetHashes(*record, checks::allParts);
  }
}

uint32_t maskOf(const uint8_t (&marks)[checks::maxParts]) {
  uint32_t mask = 0;
  for (uint32_t part = 0; part < checks::maxParts; ++part)
    mask |= marks[part] != 0 ? 1U << part : 0;
  return mask;
}

void learn(Record &record, std::span<const checks::Marks> copies, const CheckedImage &image,
           const char *kernel) {
  uint32_t read = 0;
  uint32_t written = 0;
  uint32_t readSite = 0;
  uint32_t writeSite = 0;
  bool readsOwnWrites = false;
  for (const checks::Marks &marks : copies) {
    if (std::ranges::count(marks.done, 0) == std::ssize(marks.done))
      continue;
    read |= maskOf(marks.readFirst);
    written |= maskOf(marks.written);
    readSite = readSite != 0 ? readSite : marks.readSite;
    writeSite = writeSite != 0 ? writeSite : marks.writeSite;
    readsOwnWrites |= marks.readsOwnWrites != 0;
  }
  if ((read | written) == 0)
    return;
  record.definedParts |= read | written;
  if ((updateHashes(record, read | written) & read) != 0)
    warnOfStaleRead(record, image.site(readSite, kernel));
  if (record.kind == Record::Kind::Mapping && written != 0 && !readsOwnWrites)
    record.unreadWrite = image.site(writeSite, kernel);
  else
    record.unreadWrite.reset();
}

} // namespace

std::optional<Error> launch(OffloadDevice &device, tgt_rtl_queue *queue, const Kernel &kernel,
                            tgt_rtl_launch &request) {
  const PluginApi &plugin = device.plugin;
  Ledger &ledger = Ledger::get();
  std::unique_lock ledgerLock(ledger.mutex);
  const auto found = ledger.checkedImages.find(kernel.image);
  const auto image = found != ledger.checkedImages.end() ? found->second : nullptr;
  ledgerLock.unlock();
  if (image == nullptr) {
    assumeAllUsed(device);
    plugin.check(plugin.launch_kernel(queue, kernel.handle, &request));
    return std::nullopt;
  }

  const InDirective *directive = InDirective::current;
  const std::span items = directive != nullptr ? directive->items : std::span<const Item>();
  DeviceTable &table = DeviceTable::of(device);
  const std::scoped_lock lock(table.mutex);
  const SideQueue side(device);
  table.send(side, *image, mayUseUnknownMemory(device, items));
  std::optional<Error> failure;
  plugin.check(plugin.launch_kernel(queue, kernel.handle, &request));
  if (plugin.synchronize(queue) != 0)
    failure.emplace(plugin.last_error());
  try {
    table.fetch(side);
  } catch (const Error &error) {
    throw failure.value_or(error);
  }

  ledgerLock.lock();
  if (table.header().hasFault != 0)
    stopForFault({device, *image, kernel.name, request, directive, table.header().fault});
  for (size_t index = 0; index < table.records.size(); ++index)
    learn(*table.records[index], table.marksOf(index), *image, kernel.name);
  return failure;
}

} // namespace ompspirv::sanitizer
