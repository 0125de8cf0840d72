#include "backends/amd/Context.h"

#include "backends/module_api/Translator.h"

namespace ompspirv::amd {

// Without XNACK no page moves when a kernel touches it, so managed memory would be the host's too.
// But it would be *coherent* with the host, and most atomic instructions fail in such memory.
bool AmdContext::staysOnHost(MemoryKind kind) const {
  return kind == MemoryKind::Shared && !card.architecture.ends_with(xnackSuffix);
}

void *AmdContext::allocate(uint64_t size, MemoryKind kind) {
  return staysOnHost(kind) ? allocateWith(api.allocateHost, size, portable | nonCoherent)
                           : ModuleContext::allocate(size, kind);
}

void AmdContext::free(void *address, MemoryKind kind) {
  ModuleContext::free(address, staysOnHost(kind) ? MemoryKind::Host : kind);
}

std::unique_ptr<DriverProgram> AmdContext::build(KernelCode spirv) {
  return load({translate(card, spirv.bytes), spirv.entryPoint});
}

// No processor runs another's code. That for a card without XNACK would load on one with it, but
// its atomics would fail in the host's memory.
Fit AmdContext::fitOf(const std::string &architecture) const {
  return architecture == card.architecture ? Fit::Ready : Fit::None;
}

std::optional<uint64_t> AmdContext::makeCurrent() const {
  DeviceHandle previous = 0;
  call(hip.hipGetDevice, &previous);
  if (previous == card.device)
    return std::nullopt;
  call(hip.hipSetDevice, card.device);
  return previous;
}

void AmdContext::restore(uint64_t choice) const noexcept {
  hip.hipSetDevice(static_cast<DeviceHandle>(choice));
}

bool AmdContext::hasShutDown() const {
  DeviceHandle current = 0;
  const Result code = hip.hipGetDevice(&current);
  return code == deinitialized || code == noDevice;
}

void AmdContext::copy(void *to, const void *from, uint64_t size, StreamHandle stream) const {
  call(hip.hipMemcpyAsync, to, from, size, copyByAddresses, stream);
}

} // namespace ompspirv::amd
