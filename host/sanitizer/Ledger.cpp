#include "host/sanitizer/Ledger.h"

#include "host/tracing/Report.h"

#include <bit>
#include <ranges>

namespace ompspirv::sanitizer {

Event Event::here() {
  if (const InDirective *directive = InDirective::current)
    return {describeLocation(directive->location)};
  return {"", CallStack::here()};
}

std::string Event::describe() const { return directive.empty() ? calls.describe() : directive; }

uint32_t Record::partShift() const {
  constexpr int partBits = 5;
  constexpr int leastShift = 2;
  return std::max(static_cast<int>(std::bit_width(size() - 1)) - partBits, leastShift);
}

std::string_view CheckedImage::text(uint64_t offset) const {
  return offset < texts.size() ? &texts[offset] : "";
}

Site CheckedImage::site(uint32_t offset, const char *kernel) const {
  Site site{.kernel = describeKernel(kernel)};
  std::istringstream lines{std::string(text(offset))};
  for (std::string *line : {&site.location, &site.function, &site.variable})
    std::getline(lines, *line);
  return site;
}

Ledger &Ledger::get() {
  static auto *const only = new Ledger;
  return *only;
}

RecordPointer Ledger::find(const OffloadDevice &device, Address address) const {
  auto next = live.lower_bound({address + 1, nullptr});
  while (next != live.end() && !next->second->isInReachOf(device))
    ++next;
  return next != live.end() && next->second->outerBegin <= address ? next->second : nullptr;
}

RecordPointer Ledger::findFreed(const OffloadDevice &device, Address address) const {
  for (const RecordPointer &record : freed)
    if (record->holdsMemory && record->isInReachOf(device) && record->outerBegin <= address &&
        address < record->outerEnd)
      return record;
  return nullptr;
}

void Ledger::add(const RecordPointer &record) {
  if (record->begin < record->end && find(*record->device, record->outerBegin) == nullptr &&
      find(*record->device, record->outerEnd - 1) == nullptr)
    live[{record->outerEnd, record->device}] = record;
}

} // namespace ompspirv::sanitizer
