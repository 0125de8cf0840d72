#include "queue/MessageSlot.h"

#include "common/Settings.h"
#include "omp-spirv/Messages.h"
#include "os/HostState.h"
#include "queue/MessageText.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace ompspirv {

static_assert(MessageSlot::counterBytes == offsetof(MessageBuffer, failure));

MessageSlot::MessageSlot(Device &device)
    : device(device),
      block(device.allocateBlock(bytes(device), MemoryKind::Device,
                                 concat("printf (", settings::printfSize.name, ")"))) {}

uint64_t MessageSlot::bytes(const Device &device) {
  return sizeof(MessageBuffer) + roundUp(device.options.printfBytes, sizeof(uint64_t));
}

bool MessageSlot::hasMessages() const {
  return std::any_of(counters, counters + counterBytes, [](char byte) { return byte != 0; });
}

std::optional<std::string> MessageSlot::deliver(const std::string &label, DriverStream &reader) {
  needsClearing = true;
  MessageBuffer header{};
  std::memcpy(&header, counters, counterBytes);
  const uint64_t used = std::min(header.usedBytes, bytes(device) - sizeof header);
  std::vector<char> contents(sizeof header + used);
  if (device.info.transferMode == TransferMode::HostCopy) {
    std::memcpy(contents.data(), address(), contents.size());
  } else {
    const DefaultFloatingPoint floatingPoint;
    reader.copy(contents.data(), address(), contents.size(), Direction::ToHost);
    reader.wait();
  }

  printRecords(std::span(contents).subspan(sizeof header), stdout, stderr);
  if (header.droppedRecords != 0)
    std::fprintf(stderr, "omp-spirv: %s\n",
                 concat(label, " printed more than its buffer holds: ", header.droppedRecords,
                        " calls (", header.requestedBytes - used, " bytes) were dropped. Raise ",
                        settings::printfSize.name, ", now ", device.options.printfBytes)
                     .c_str());
  if (header.failed == 0)
    return std::nullopt;
  std::string text = formatRecord(std::span(contents).subspan(counterBytes, sizeof header.failure));
  text.erase(text.find_last_not_of('\n') + 1);
  return concat(label, " stopped on ", device.info.name, ": ", text);
}

} // namespace ompspirv
