#include "backends/module_api/Context.h"

#include "backends/module_api/Program.h"
#include "backends/module_api/Stream.h"

#include <cstdio>

namespace ompspirv::module_api {

ModuleContext::ModuleContext(ModuleApi api, Card card)
    : api(std::move(api)), card(std::move(card)) {
  call(this->api.retainContext, &handle, this->card.device);
}

void *ModuleContext::allocate(uint64_t size, MemoryKind kind) {
  if (kind == MemoryKind::Device)
    return allocateWith(api.allocateDevice, size);
  if (kind == MemoryKind::Host)
    return allocateWith(api.allocateHost, size, portable | mapped);
  return allocateWith(api.allocateManaged, size, attachGlobal);
}

void ModuleContext::free(void *address, MemoryKind kind) {
  if (hasShutDown())
    return;
  const CurrentCard current(*this);
  call(kind == MemoryKind::Host ? api.freeHost : api.freeDevice, address);
}

bool ModuleContext::pin(void *host, uint64_t size) {
  const CurrentCard current(*this);
  const Result code = api.registerHost(host, size, portable | mapped);
  if (code == alreadyRegistered || code == notSupported)
    return false;
  check(code, api.registerHost.name);
  return true;
}

void ModuleContext::unpin(void *host) {
  if (hasShutDown())
    return;
  const CurrentCard current(*this);
  call(api.unregisterHost, host);
}

std::unique_ptr<DriverStream> ModuleContext::createStream(bool timed) {
  return std::make_unique<ModuleStream>(*this, timed);
}

std::unique_ptr<DriverProgram> ModuleContext::load(KernelCode binary) {
  return std::make_unique<ModuleProgram>(*this, binary);
}

void ModuleContext::release(const std::function<void()> &perform) const noexcept {
  if (hasShutDown())
    return;
  try {
    const CurrentCard current(*this);
    perform();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "omp-spirv: %s\n", error.what());
  }
}

} // namespace ompspirv::module_api
