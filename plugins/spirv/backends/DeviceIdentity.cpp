#include "backends/DeviceIdentity.h"

#include "common/Error.h"

#include <unistd.h>

#include <fstream>
#include <iomanip>
#include <set>

namespace ompspirv {
namespace {

std::string hex(uint32_t value, int digits) {
  return concat(std::hex, std::setfill('0'), std::setw(digits), value);
}

} // namespace

std::string uuidText(std::span<const uint8_t, 16> uuid) {
  std::string text;
  for (size_t index = 0; index < uuid.size(); ++index)
    text += (index >= 4 && index <= 10 && index % 2 == 0 ? "-" : "") + hex(uuid[index], 2);
  return text;
}

std::string pciAddressText(uint32_t domain, uint32_t bus, uint32_t device, uint32_t function) {
  return concat(hex(domain, 4), ':', hex(bus, 2), ':', hex(device, 2), '.', function);
}

std::string hostProcessorIdentity() {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);)
    if (line.starts_with("flags") || line.starts_with("Features"))
      return line + '\n';
  return {};
}

std::string variablesStartingWith(std::initializer_list<std::string_view> prefixes) {
  std::set<std::string_view> variables;
  for (char **variable = environ; variable != nullptr && *variable != nullptr; ++variable)
    for (const std::string_view prefix : prefixes)
      if (std::string_view(*variable).starts_with(prefix))
        variables.insert(*variable);
  std::string text;
  for (const std::string_view variable : variables)
    text.append(variable).push_back('\n');
  return text;
}

} // namespace ompspirv
