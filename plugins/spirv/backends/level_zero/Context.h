#pragma once

#include "backends/Backend.h"
#include "backends/level_zero/Event.h"

#include <atomic>

namespace ompspirv::level_zero {

/// The context, its lists and its events are left for the process's end to reclaim. Destroying them
/// at exit waits for work in flight, and races with the driver's own teardown.
class LevelZeroContext final : public Context {
public:
  explicit LevelZeroContext(LevelZeroTarget target);

  void *allocate(uint64_t size, MemoryKind kind) override;
  void free(void *address, MemoryKind kind) override;
  std::unique_ptr<DriverStream> createStream(bool timed) override;
  std::unique_ptr<DriverProgram> build(KernelCode spirv) override;
  [[nodiscard]] Fit fitOf(const std::string &architecture) const override;
  std::unique_ptr<DriverProgram> load(KernelCode binary) override;

private:
  LevelZeroTarget target;
  const LevelZeroApi &api;
  EventSupply plainEvents{target, false};
  EventSupply timedEvents{target, true};
  std::atomic<uint32_t> streamCount = 0;
};

} // namespace ompspirv::level_zero
