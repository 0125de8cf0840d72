#include "backends/cuda/Context.h"

#include "backends/cuda/FixParameters.h"
#include "backends/module_api/Translator.h"
#include "core/Arithmetic.h"

#include <array>
#include <cstdlib>

namespace ompspirv::cuda {

CudaContext::CudaContext(const CudaApi &api, const CudaCard &card)
    : ModuleContext(api, card), cuda(api), computeCapability(card.computeCapability),
      sharedMemoryBytes(card.sharedMemoryBytes) {}

void CudaContext::prepareBatches(const Launch &example) {
  const CurrentCard current(*this);
  graph.prepare(example);
}

std::unique_ptr<DriverProgram> CudaContext::build(KernelCode spirv) {
  return load({assemble(translate(card, spirv.bytes)), spirv.entryPoint});
}

Fit CudaContext::fitOf(const std::string &architecture) const {
  if (!architecture.starts_with("sm_"))
    return Fit::None;
  // PTX runs on any later card, and machine code on later ones of the same major version.
  const uint64_t version = std::strtoul(architecture.c_str() + 3, nullptr, 10);
  if (version > computeCapability)
    return Fit::None;
  if (!architecture.ends_with(".cubin"))
    return Fit::NeedsBuild;
  return version / 10 == computeCapability / 10 ? Fit::Ready : Fit::None;
}

std::unique_ptr<DriverProgram> CudaContext::buildNative(KernelCode code) {
  return load({assemble({code.bytes.begin(), code.bytes.end()}), code.entryPoint});
}

std::string CudaContext::specialise(KernelCode code, bool isSpirv,
                                    std::span<const FixedParameter> fixed) {
  const std::string ptx =
      isSpirv ? translate(card, code.bytes) : std::string(code.bytes.begin(), code.bytes.end());
  return assemble(fixParameters(ptx, code.entryPoint, fixed));
}

std::optional<uint64_t> CudaContext::makeCurrent() const {
  ContextHandle previous = nullptr;
  call(cuda.cuCtxGetCurrent, &previous);
  if (previous == handle)
    return std::nullopt;
  call(cuda.cuCtxSetCurrent, handle);
  return previous != nullptr ? std::optional(addressOf(previous)) : std::nullopt;
}

void CudaContext::restore(uint64_t choice) const noexcept {
  cuda.cuCtxSetCurrent(static_cast<ContextHandle>(pointerTo(choice)));
}

bool CudaContext::hasShutDown() const {
  ContextHandle current = nullptr;
  return cuda.cuCtxGetCurrent(&current) == deinitialized;
}

void CudaContext::copy(void *to, const void *from, uint64_t size, StreamHandle stream) const {
  call(cuda.cuMemcpyAsync, to, from, size, stream);
}

// More than 48 KB must be asked for.
void CudaContext::allowAllSharedMemory(FunctionHandle function, int staticBytes) const {
  call(cuda.cuFuncSetAttribute, function, FunctionAttribute::MaxDynamicSharedBytes,
       sharedMemoryBytes - staticBytes);
}

bool CudaContext::launchBatch(std::span<const Launch> batch, StreamHandle stream) {
  return graph.launch(batch, stream);
}

std::string CudaContext::assemble(std::string ptx) const {
  const CurrentCard current(*this);
  std::string log(kibibytes(8), '\0');
  std::array options{JitOption::ErrorLog, JitOption::ErrorLogBytes};
  std::array<void *, 2> values{log.data(), pointerTo(log.size())};
  LinkHandle link = nullptr;
  call(cuda.cuLinkCreate, static_cast<unsigned>(options.size()), options.data(), values.data(),
       &link);
  const std::unique_ptr<OpaqueLink, Result (*)(LinkHandle)> owner(link, cuda.cuLinkDestroy.address);

  Result code = cuda.cuLinkAddData(link, JitInput::Ptx, ptx.data(), ptx.size() + 1, "kernel.ptx", 0,
                                   nullptr, nullptr);
  check(code, "cuLinkAddData", log.c_str());
  void *cubin = nullptr;
  size_t size = 0;
  code = cuda.cuLinkComplete(link, &cubin, &size);
  check(code, "cuLinkComplete", log.c_str());
  return {static_cast<const char *>(cubin), size};
}

} // namespace ompspirv::cuda
