#include "backends/cuda/Context.h"

#include "backends/cuda/Program.h"
#include "backends/cuda/Stream.h"
#include "backends/cuda/Translator.h"
#include "common/Error.h"
#include "core/Arithmetic.h"

#include <array>
#include <cstdlib>

namespace ompspirv::cuda {

CudaContext::CudaContext(CudaTarget chosen) : target(std::move(chosen)), api(target.api) {
  target.graph = &graph;
  target.check(api.cuDevicePrimaryCtxRetain(&target.context, target.device),
               "cuDevicePrimaryCtxRetain");
}

void *CudaContext::allocate(uint64_t size, MemoryKind kind) {
  const CurrentContext current(target);
  void *address = nullptr;
  const auto result = [&](Result code, const char *call) {
    if (code != outOfMemory)
      target.check(code, call);
    return code == success ? address : nullptr;
  };
  if (kind == MemoryKind::Device)
    return result(api.cuMemAlloc(&address, size), "cuMemAlloc");
  if (kind == MemoryKind::Host)
    return result(api.cuMemHostAlloc(&address, size, portableAndMapped), "cuMemHostAlloc");
  return result(api.cuMemAllocManaged(&address, size, attachGlobal), "cuMemAllocManaged");
}

void CudaContext::free(void *address, MemoryKind kind) {
  if (target.hasShutDown())
    return;
  const CurrentContext current(target);
  if (kind == MemoryKind::Host)
    target.check(api.cuMemFreeHost(address), "cuMemFreeHost");
  else
    target.check(api.cuMemFree(address), "cuMemFree");
}

bool CudaContext::pin(void *host, uint64_t size) {
  const CurrentContext current(target);
  const Result code = api.cuMemHostRegister(host, size, portableAndMapped);
  if (code == alreadyRegistered || code == notSupported)
    return false;
  target.check(code, "cuMemHostRegister");
  return true;
}

void CudaContext::unpin(void *host) {
  if (target.hasShutDown())
    return;
  const CurrentContext current(target);
  target.check(api.cuMemHostUnregister(host), "cuMemHostUnregister");
}

std::unique_ptr<DriverStream> CudaContext::createStream(bool timed) {
  return std::make_unique<CudaStream>(target, timed);
}

void CudaContext::prepareBatches(const Launch &example) {
  const CurrentContext current(target);
  graph.prepare(example);
}

std::unique_ptr<DriverProgram> CudaContext::build(KernelCode spirv) {
  return load({assemble(translateToPtx(target.translator, spirv.bytes, target.computeCapability)),
               spirv.entryPoint});
}

Fit CudaContext::fitOf(const std::string &architecture) const {
  if (!architecture.starts_with("sm_"))
    return Fit::None;
  // PTX runs on any later card, and machine code on later ones of the same major version.
  const uint64_t version = std::strtoul(architecture.c_str() + 3, nullptr, 10);
  if (version > target.computeCapability)
    return Fit::None;
  if (!architecture.ends_with(".cubin"))
    return Fit::NeedsBuild;
  return version / 10 == target.computeCapability / 10 ? Fit::Ready : Fit::None;
}

std::unique_ptr<DriverProgram> CudaContext::buildNative(KernelCode code) {
  return load({assemble({code.bytes.begin(), code.bytes.end()}), code.entryPoint});
}

std::unique_ptr<DriverProgram> CudaContext::load(KernelCode binary) {
  return std::make_unique<CudaProgram>(target, binary);
}

std::string CudaContext::assemble(std::string ptx) const {
  const CurrentContext current(target);
  std::string log(kibibytes(8), '\0');
  std::array options{JitOption::ErrorLog, JitOption::ErrorLogBytes};
  std::array<void *, 2> values{log.data(), pointerTo(log.size())};
  LinkHandle link = nullptr;
  target.check(api.cuLinkCreate(options.size(), options.data(), values.data(), &link),
               "cuLinkCreate");
  const std::unique_ptr<OpaqueLink, Result (*)(LinkHandle)> owner(link, api.cuLinkDestroy);

  Result code = api.cuLinkAddData(link, JitInput::Ptx, ptx.data(), ptx.size() + 1, "kernel.ptx", 0,
                                  nullptr, nullptr);
  target.check(code, "cuLinkAddData", log.c_str());
  void *cubin = nullptr;
  size_t size = 0;
  code = api.cuLinkComplete(link, &cubin, &size);
  target.check(code, "cuLinkComplete", log.c_str());
  return {static_cast<const char *>(cubin), size};
}

} // namespace ompspirv::cuda
