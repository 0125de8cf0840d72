#pragma once

#include "backends/amd/Api.h"
#include "backends/module_api/Context.h"

namespace ompspirv::amd {

/// Ends the architecture of a card whose kernels can use any host pointer.
inline constexpr std::string_view xnackSuffix = ":xnack+";

class AmdContext final : public ModuleContext {
public:
  AmdContext(const HipApi &api, const Card &card) : ModuleContext(api, card), hip(api) {}

  void *allocate(uint64_t size, MemoryKind kind) override;
  void free(void *address, MemoryKind kind) override;
  std::unique_ptr<DriverProgram> build(KernelCode spirv) override;
  [[nodiscard]] Fit fitOf(const std::string &architecture) const override;

  [[nodiscard]] std::optional<uint64_t> makeCurrent() const override;
  void restore(uint64_t choice) const noexcept override;
  [[nodiscard]] bool hasShutDown() const override;
  void copy(void *to, const void *from, uint64_t size, StreamHandle stream) const override;
  /// Without it, the host need not see what a kernel wrote to shared memory before the event.
  [[nodiscard]] unsigned eventFlags() const override { return eventReleasesToHost; }

private:
  [[nodiscard]] bool staysOnHost(MemoryKind kind) const;

  const HipApi hip;
};

} // namespace ompspirv::amd
