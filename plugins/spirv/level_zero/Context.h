#pragma once

#include "Backend.h"
#include "level_zero/Api.h"

#include <atomic>

namespace ompspirv::level_zero {

/// The context, its lists and its events are left for the process's end to reclaim. Destroying them
/// at exit waits for work in flight, and races with the driver's own teardown.
class LevelZeroContext final : public Context {
public:
  explicit LevelZeroContext(Target target);

  void *allocate(uint64_t size, MemoryKind kind) override;
  void free(void *address, MemoryKind kind) override;
  std::unique_ptr<Stream> createStream(bool timed) override;
  std::unique_ptr<Program> build(std::span<const char> spirv) override;
  [[nodiscard]] Fit fitOf(const std::string &architecture) const override;
  std::unique_ptr<Program> load(std::span<const char> binary) override;

private:
  Target target;
  const Api &api;
  std::atomic<uint32_t> streamCount = 0;
};

} // namespace ompspirv::level_zero
