#include "host/launch/Region.h"

#include "host/api/Libomp.h"
#include "host/launch/CrashReport.h"
#include "host/launch/FaultNote.h"
#include "host/launch/Unobservable.h"
#include "host/mapping/Construct.h"
#include "host/sanitizer/Sanitizer.h"
#include "host/tracing/Ompt.h"
#include "host/tracing/Profile.h"
#include "host/tracing/Report.h"

#include <algorithm>

namespace ompspirv {
namespace {

/// A launch's private arrays, structs and closures. They go in its parcel if they fit, and
/// otherwise share a block of their own.
class PrivateStorage {
public:
  PrivateStorage(OffloadDevice &device, tgt_rtl_kernel *kernel, Construct &construct,
                 Parcel &parcel)
      : slots(&construct.memory), pieces(&construct.memory) {
    uint64_t alignment = 0;
    for (const Item &item : construct.items())
      if (item.role == Item::Role::Private) {
        alignment = std::max(alignment, item.alignment());
        size += (item.begin - size) % item.alignment();
        slots.push_back({&item, size});
        size += item.size;
      }
    if (size == 0)
      return;
    storage.begin = pointerTo(parcel.reserve(size, {alignment, 0}));
    ownsStorage = storage.begin == nullptr;
    if (ownsStorage)
      storage = device.allocate(size, TGT_RTL_MEMORY_DEVICE, {alignment, 0});
    else if (mayBeWritten(construct.items(), device.plugin.get_read_only_arguments(kernel)))
      parcel.forgetContents();
    for (const Slot &slot : slots)
      if (slot.item->has(maptype::to) && slot.item->size != 0)
        pieces.push_back(
            {addressOf(storage.begin) + slot.offset, pointerTo(slot.item->begin), slot.item->size});
    redirectCaptures(construct);

    const ompt::DataOperation operation = ompt::DataOperation::transfer(
        true, pointerTo(slots.front().item->begin), storage.begin, device.number, size);
    if (wants(Info::Copies))
      inform(device.number, "copying ", pieces.size(), " firstprivate items to ",
             hexadecimal(addressOf(storage.begin)));
    if (ownsStorage)
      construct.stream.writePieces(pieces, true);
    else
      std::ranges::for_each(pieces, [&](const Piece &piece) { parcel.put(piece); });
  }

  /// Of each private item in turn.
  Address nextBase() {
    const Slot &slot = slots[handedOut++];
    return addressOf(storage.begin) + slot.offset + (slot.item->base - slot.item->begin);
  }

  void release(WorkStream &stream) const {
    if (ownsStorage)
      stream.release(storage, size);
  }

private:
  struct Slot {
    const Item *item;
    uint64_t offset;
  };

  static bool mayBeWritten(std::span<const Item> items, uint64_t readOnlyArguments) {
    for (const Item &item : items)
      if (item.has(maptype::kernelParameter)) {
        if (item.role == Item::Role::Private && (readOnlyArguments & 1) == 0)
          return true;
        readOnlyArguments >>= 1;
      }
    return false;
  }

  /// Makes a private closure's references point at the device's copies of what it captured.
  void redirectCaptures(Construct &construct) {
    const std::span<const Item> items = construct.items();
    for (size_t index = 1; index < items.size(); ++index) {
      if (items[index].attach == Item::Attach::Never || items[index].mapping == nullptr)
        continue;
      const Address field = items[index - 1].begin;
      for (const Slot &slot : slots) {
        const uint64_t offset = field - slot.item->begin;
        const auto piece =
            std::ranges::find(pieces, addressOf(storage.begin) + slot.offset, &Piece::device);
        if (offset >= slot.item->size || piece == pieces.end())
          continue;
        if (piece->host == pointerTo(slot.item->begin)) {
          auto *copy = static_cast<char *>(construct.memory.allocate(piece->size));
          piece->host = std::copy_n(piece->host, piece->size, copy) - piece->size;
        }
        const Address value = items[index].deviceBase();
        std::copy_n(reinterpret_cast<const char *>(&value), sizeof value, piece->host + offset);
      }
    }
  }

  std::pmr::vector<Slot> slots;
  std::pmr::vector<Piece> pieces;
  OffloadDevice::Storage storage{};
  bool ownsStorage = false;
  uint64_t size = 0;
  size_t handedOut = 0;
};

} // namespace

void runRegion(OffloadDevice &device, const OffloadDevice::RegionKernel &kernel,
               const KernelArguments &arguments, const MapClauses &clauses, int32_t deviceCount,
               bool mayStayQueued) {
  Parcel parcel(device, kernel.number);
  Construct construct(device, clauses);
  // Most faults show at a kernel's first launch, and while its items are at hand the error can
  // name the pointers that were not mapped.
  construct.stream.mayStayQueued = mayStayQueued && kernel.isBuilt;
  construct.enterRegion(arguments.nowait(), kernel.handle, parcel);
  PrivateStorage privates(device, kernel.handle, construct, parcel);
  parcel.send(construct.stream);
  if (sanitizer::isActive() && sanitizer::InDirective::current != nullptr)
    sanitizer::InDirective::current->items = construct.items();

  std::pmr::vector<uint64_t> parameters(&construct.memory);
  parameters.reserve(arguments.count);
  for (const Item &item : construct.items()) {
    const Address value =
        item.role == Item::Role::Private ? privates.nextBase() : item.deviceBase();
    if (item.has(maptype::kernelParameter))
      parameters.push_back(value);
  }

  if (construct.stream.mayStayQueued)
    construct.stream.mayStayQueued = isUnobservable(device, kernel, construct.items(), parameters);

  tgt_rtl_launch launch{};
  launch.arguments = parameters.data();
  launch.argument_count = static_cast<uint32_t>(parameters.size());
  for (size_t axis = 0; axis < arguments.teams.size(); ++axis) {
    // A region without `teams` passes -1.
    launch.teams[axis] = arguments.teams[axis] < 0 ? 1 : arguments.teams[axis];
    launch.threads[axis] = std::max(arguments.threads[axis], 0);
  }
  launch.dynamic_team_bytes = arguments.dynamicTeamBytes;
  launch.trip_count = arguments.tripCount;
  launch.device_number = device.number;
  launch.device_count = deviceCount;
  launch.cancellation = omp_get_cancellation();
  launch.is_in_loop = construct.stream.mayStayQueued ? 1 : 0;
  // While profiling, the launch itself waits for the kernel.
  bool mayHaveRun = profile::active;
  try {
    // A region that stays queued has been shown to use no unmapped pointer.
    std::optional<RunningRegion> running;
    if (device.info.is_gpu == 0 && !construct.stream.mayStayQueued)
      running.emplace(kernel.handle, construct.items());
    {
      const ompt::Submission submission(launch.teams[0]);
      construct.stream.launch(kernel, launch);
    }
    mayHaveRun = true;
    if (wants(Info::Launches))
      inform(device.number, "launching kernel ", describeKernel(kernel.name), " with ",
             launch.granted_teams, " teams of ", launch.granted_threads, " threads on ",
             device.info.name);
    construct.exitRegion();
  } catch (const Error &error) {
    throw Error(error.what(),
                mayHaveRun ? describeUnmappedPointers(device, construct.items()) : "");
  }
  privates.release(construct.stream);
  if (construct.stream.holdsBacklog()) {
    device.backlog->keepLoaded(*kernel.image);
    if (wants(Info::Launches))
      inform(device.number, "kernel ", describeKernel(kernel.name), " stays queued");
  }
}

} // namespace ompspirv
