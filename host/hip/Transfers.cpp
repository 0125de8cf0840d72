#include "host/hip/Transfers.h"

#include "host/hip/Memory.h"
#include "host/launch/WorkStream.h"
#include "host/sanitizer/Sanitizer.h"
#include "host/tracing/Profile.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ompspirv::hip {
namespace {

bool isEmpty(hipExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

Allocation locateBox(Rows rows, hipExtent extent) {
  require(extent.height == 1 || extent.width <= rows.pitch, hipErrorInvalidPitchValue);
  return locate(rows.first, (extent.depth - 1) * rows.slicePitch +
                                (extent.height - 1) * rows.pitch + extent.width);
}

/// Rows that lie end to end on both sides are given as one.
template <class Visit>
void forEachRow(Rows to, Rows from, hipExtent extent, const Visit &visit) {
  if (to.pitch == extent.width && from.pitch == extent.width)
    extent.width *= std::exchange(extent.height, 1);
  if (extent.height == 1 && to.slicePitch == extent.width && from.slicePitch == extent.width)
    extent.width *= std::exchange(extent.depth, 1);
  for (size_t slice = 0; slice < extent.depth; ++slice)
    for (size_t row = 0; row < extent.height; ++row)
      visit(to.first + slice * to.slicePitch + row * to.pitch,
            from.first + slice * from.slicePitch + row * from.pitch, extent.width);
}

/// `operation` is one of the plugin's.
template <class Operation, class Source>
void transfer(Stream &stream, profile::Transfer kind, Operation operation, char *to, Source from,
              uint64_t size, const void *host = nullptr) {
  stream.issue([&](tgt_rtl_queue *queue) { return operation(queue, to, from, size); });
  if (profile::active)
    profile::recordTransfer(stream.device.offload.number, kind, size, stream.lastTiming(), host);
}

/// For memory of a device that is not the stream's.
void copyThroughHost(char *to, const Allocation &target, const char *from, const Allocation &source,
                     uint64_t size) {
  std::vector<char> buffer;
  if (source.kind == MemoryKind::Device) {
    buffer.resize(size);
    WorkStream reader(source.device->offload);
    reader.read(buffer.data(), addressOf(from), size);
    reader.wait();
    from = buffer.data();
  }
  if (target.kind != MemoryKind::Device) {
    std::memmove(to, from, size);
    return;
  }
  WorkStream writer(target.device->offload);
  writer.write(addressOf(to), from, size);
  writer.wait();
}

/// Waits for the work that could touch either side, before the host copies.
void waitForBothSides(Stream &stream, const Allocation &target, const Allocation &source) {
  stream.waitForTurn();
  for (const Allocation *side : {&target, &source})
    if (side->kind == MemoryKind::Device && side->device != &stream.device)
      side->device->defaultStream()->synchronize();
}

void copyNow(Stream &stream, Rows to, Rows from, hipExtent extent, bool waits) {
  const PluginApi &plugin = stream.plugin;
  const Allocation target = locateBox(to, extent);
  const Allocation source = locateBox(from, extent);
  const bool toOurs = target.belongsTo(stream.device);
  const bool fromOurs = source.belongsTo(stream.device);
  const bool toDevice = target.kind == MemoryKind::Device;
  const bool fromDevice = source.kind == MemoryKind::Device;
  if ((toDevice && !toOurs) || (fromDevice && !fromOurs) || (!toOurs && !fromOurs)) {
    waitForBothSides(stream, target, source);
    forEachRow(to, from, extent, [&](char *row, const char *other, uint64_t size) {
      copyThroughHost(row, target, other, source, size);
    });
    return;
  }

  const profile::Transfer kind = toDevice == fromDevice ? profile::Transfer::WithinDevice
                                 : toDevice             ? profile::Transfer::ToDevice
                                                        : profile::Transfer::ToHost;
  const auto operation = !toOurs    ? plugin.data_retrieve
                         : fromOurs ? plugin.data_copy
                                    : plugin.data_submit;
  const uint64_t takenAtOnce = stream.device.offload.info.bytes_taken_at_once;
  // The plugin may read such a source at once, and a kernel may still be writing it.
  if (!fromOurs && source.kind != MemoryKind::Pageable && extent.width <= takenAtOnce)
    stream.waitForTurn();
  bool holdsPageable = target.kind == MemoryKind::Pageable;
  forEachRow(to, from, extent, [&](char *row, const char *other, uint64_t size) {
    if (fromOurs && sanitizer::isActive())
      sanitizer::copyingFrom(stream.device.offload, addressOf(other), size);
    if (toOurs && sanitizer::isActive())
      sanitizer::copyingTo(stream.device.offload, addressOf(row), size);
    transfer(stream, kind, operation, row, other, size,
             toDevice == fromDevice ? nullptr
             : toDevice             ? other
                                    : row);
    holdsPageable |= source.kind == MemoryKind::Pageable && size > takenAtOnce;
  });
  if (holdsPageable || (waits && !(toDevice && fromDevice)))
    stream.wait();
}

/// The plugin fills with one byte. A longer pattern is written once, and doubled until it fits.
void fillRow(Stream &stream, char *row, std::string_view pattern, uint64_t size) {
  const PluginApi &plugin = stream.plugin;
  if (sanitizer::isActive())
    sanitizer::copyingTo(stream.device.offload, addressOf(row), size);
  if (pattern.find_first_not_of(pattern.front()) == pattern.npos)
    return transfer(stream, profile::Transfer::Fill, plugin.data_fill, row, pattern.front(), size);
  for (size_t index = 0; index < pattern.size(); ++index)
    transfer(stream, profile::Transfer::Fill, plugin.data_fill, row + index, pattern[index], 1);
  for (uint64_t done = pattern.size(); done < size; done *= 2)
    transfer(stream, profile::Transfer::Fill, plugin.data_copy, row + done, row,
             std::min(done, size - done));
}

void fillNow(Stream &stream, Rows to, std::string_view pattern, hipExtent extent, bool waits) {
  const Allocation target = locateBox(to, extent);
  require(target.kind != MemoryKind::Pageable);
  if (target.kind == MemoryKind::Registered) {
    stream.waitForTurn();
    return forEachRow(to, to, extent, [&](char *row, const char * /*same*/, uint64_t size) {
      for (uint64_t index = 0; index < size; ++index)
        row[index] = pattern[index % pattern.size()];
    });
  }
  const bool isElsewhere = target.device != &stream.device;
  if (isElsewhere)
    stream.waitForTurn();
  Stream &owner = isElsewhere ? *target.device->defaultStream() : stream;
  forEachRow(to, to, extent, [&](char *row, const char * /*same*/, uint64_t size) {
    fillRow(owner, row, pattern, size);
  });
  if (isElsewhere || (waits && target.kind != MemoryKind::Device))
    owner.wait();
}

} // namespace

void copy(Stream &stream, Rows to, Rows from, hipExtent extent, bool waits) {
  if (!isEmpty(extent))
    stream.runOrCapture([=](Stream &on) { copyNow(on, to, from, extent, waits); });
}

void fill(Stream &stream, Rows to, std::span<const char> pattern, hipExtent extent, bool waits) {
  if (!isEmpty(extent))
    stream.runOrCapture([=, bytes = std::string(pattern.begin(), pattern.end())](Stream &on) {
      fillNow(on, to, bytes, extent, waits);
    });
}

} // namespace ompspirv::hip
