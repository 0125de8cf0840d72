#include "host/mapping/Transfers.h"

#include "host/mapping/ReadOnlyData.h"
#include "host/tracing/Ompt.h"
#include "host/tracing/Report.h"

#include <algorithm>

namespace ompspirv {

void Transfers::add(const Item &item) {
  const Address begin = std::max(item.begin, item.mapping->begin);
  const Address end = std::min(item.begin + item.size, item.mapping->end);
  // Clang maps a constant `tofrom` like anything else, but no kernel may have changed it.
  if (begin < end && (direction == Direction::ToDevice || !isReadOnlyData(begin)))
    ranges.push_back({item.mapping, begin, end, item.name});
}

void Transfers::plan() {
  if (ranges.empty())
    return;
  std::ranges::sort(ranges, {}, &Range::begin);
  size_t kept = 0;
  for (const Range &range : std::span(ranges).subspan(1)) {
    Range &last = ranges[kept];
    if (range.mapping == last.mapping && range.begin <= last.end)
      last.end = std::max(last.end, range.end);
    else
      ranges[++kept] = range;
  }
  ranges.resize(kept + 1);

  pieces.reserve(ranges.size());
  for (Range &range : ranges) {
    cut(range);
    range.piecesEnd = pieces.size();
    range.blockIsBlank = range.mapping->arriving;
  }
}

void Transfers::cut(const Range &range) {
  const Mapping &mapping = *range.mapping;
  Address done = range.begin;
  const auto copyUpTo = [&](Address end) {
    if (done < end)
      pieces.push_back({mapping.translate(done), pointerTo(done), end - done});
  };
  if (mapping.attached) {
    for (auto pointer = mapping.attached->lower_bound(range.begin - (sizeof(Address) - 1));
         pointer != mapping.attached->end() && pointer->first < range.end; ++pointer) {
      copyUpTo(pointer->first);
      done = pointer->first + sizeof(Address);
      if (direction == Direction::ToHost)
        continue;
      auto *value = std::pmr::polymorphic_allocator(memory).new_object<Address>(pointer->second);
      pieces.push_back(
          {mapping.translate(pointer->first), reinterpret_cast<char *>(value), sizeof(Address)});
    }
  }
  copyUpTo(range.end);
}

void Transfers::copyInHostMemory(WorkStream &stream, std::span<const Piece> block) const {
  for (const Piece &piece : block)
    if (direction == Direction::ToHost)
      stream.deliverAtWait(piece);
    else // The block is new, so no earlier work uses it.
      std::copy_n(piece.host, piece.size, pointerTo(piece.device));
}

void Transfers::start(WorkStream &stream, int device, Parcel *parcel) {
  const bool toDevice = direction == Direction::ToDevice;
  size_t started = 0;
  std::pmr::vector<Piece> fromParcel(memory);
  for (size_t index = 0; index < ranges.size(); ++index) {
    const Range &range = ranges[index];
    const uint64_t size = range.end - range.begin;
    const Address onDevice = range.mapping->translate(range.begin);
    if (wants(Info::Copies))
      inform(device, "copying ", describeStorage(range.name, range.begin, size),
             toDevice ? " to " : " back from ", hexadecimal(onDevice));
    const ompt::DataOperation operation = ompt::DataOperation::transfer(
        toDevice, pointerTo(range.begin), pointerTo(onDevice), device, size);

    if (index + 1 < ranges.size() && ranges[index + 1].mapping == range.mapping)
      continue;
    const std::span<const Piece> block = std::span(pieces).first(range.piecesEnd).subspan(started);
    started = range.piecesEnd;
    const profile::CopiedItem item(range.name);
    if (range.mapping->memory == TGT_RTL_MEMORY_HOST)
      copyInHostMemory(stream, block);
    else if (range.mapping->isInParcel && toDevice)
      std::ranges::for_each(block, [&](const Piece &piece) { parcel->put(piece); });
    else if (range.mapping->isInParcel)
      fromParcel.insert(fromParcel.end(), block.begin(), block.end());
    else if (toDevice)
      stream.writePieces(block, range.blockIsBlank);
    else
      stream.readPieces(block);
  }
  // A parcel is filled in the order of host addresses, as these are.
  stream.readPieces(fromParcel);
  ranges.clear();
  pieces.clear();
}

} // namespace ompspirv
