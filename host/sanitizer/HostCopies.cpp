#include "host/sanitizer/HostCopies.h"

#include "host/mapping/HostMemory.h"

#include <chrono>

namespace ompspirv::sanitizer {
namespace {

using Clock = std::chrono::steady_clock;

Clock::duration timeHashing{};

/// One core hashes far more slowly than a GPU reads, so a long run compares only now and then.
bool hasTimeToHash() {
  static const Clock::time_point start = Clock::now();
  return timeHashing < std::chrono::milliseconds(500) + (Clock::now() - start) / 5;
}

/// `read(offset, to, size)` may fail.
template <class Read>
std::optional<size_t> hashPart(const Record &record, uint64_t part, const Read &read) {
  static std::array<char, 64 << 10> chunk;
  const uint64_t end = std::min((part + 1) << record.partShift(), record.size());
  size_t hash = 0;
  for (uint64_t offset = part << record.partShift(); offset < end; offset += chunk.size()) {
    const uint64_t size = std::min<uint64_t>(chunk.size(), end - offset);
    if (!read(offset, chunk.data(), size))
      return std::nullopt;
    hash = hash * 31 + std::hash<std::string_view>()({chunk.data(), size});
  }
  return hash;
}

} // namespace

void watchHostCopy(Record &record) {
  if (Ledger::get().checksValues)
    record.hostHashes.resize(((record.size() - 1) >> record.partShift()) + 1);
}

void hashInitialValue(Record &record, std::span<const char> bytes) {
  for (size_t part = 0; part < record.hostHashes.size(); ++part)
    record.hostHashes[part] = hashPart(record, part, [&](uint64_t offset, char *to, uint64_t size) {
      const std::span rest = bytes.subspan(std::min<size_t>(offset, bytes.size()));
      std::fill(std::copy_n(rest.begin(), std::min<size_t>(size, rest.size()), to), to + size, 0);
      return true;
    });
}

void forgetHashes(Record &record, uint32_t parts) {
  for (size_t part = 0; part < record.hostHashes.size(); ++part)
    if ((parts >> part & 1) != 0)
      record.hostHashes[part].reset();
}

uint32_t updateHashes(Record &record, uint32_t parts) {
  if (record.hostHashes.empty() || !hasTimeToHash()) {
    forgetHashes(record, parts);
    return 0;
  }
  const Clock::time_point start = Clock::now();
  uint32_t changed = 0;
  for (size_t part = 0; part < record.hostHashes.size(); ++part) {
    if ((parts >> part & 1) == 0)
      continue;
    // The program may have freed its copy.
    const std::optional<size_t> now =
        hashPart(record, part, [&](uint64_t offset, char *to, uint64_t size) {
          return readHost(record.host + offset, to, size);
        });
    const std::optional<size_t> before = std::exchange(record.hostHashes[part], now);
    changed |= before && now && before != now ? 1U << part : 0;
  }
  timeHashing += Clock::now() - start;
  return changed;
}

} // namespace ompspirv::sanitizer
