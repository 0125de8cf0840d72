// The spellings by which one card is recognised through two APIs, and a compiler across runs.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace ompspirv {

inline constexpr uint32_t amdPciVendor = 0x1002;
inline constexpr uint32_t intelPciVendor = 0x8086;
inline constexpr uint32_t nvidiaPciVendor = 0x10de;

std::string uuidText(std::span<const uint8_t, 16> uuid);
std::string pciAddressText(uint32_t domain, uint32_t bus, uint32_t device, uint32_t function);

/// The instruction sets of this machine's processor. A cluster's nodes share one cache, and a CPU
/// driver's device name need not tell their processors apart.
std::string hostProcessorIdentity();

/// The environment variables that start with one of the prefixes, sorted, one a line.
std::string variablesStartingWith(std::initializer_list<std::string_view> prefixes);

} // namespace ompspirv
