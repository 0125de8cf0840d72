#pragma once

#include "backends/module_api/Context.h"

namespace ompspirv::module_api {

class ModuleStream final : public DriverStream {
public:
  ModuleStream(ModuleContext &context, bool timed);

  void copy(void *to, const void *from, uint64_t size, Direction direction) override;
  void fill(void *to, uint8_t byte, uint64_t size) override;
  void launch(DriverProgram &program, const Grid &grid,
              std::span<const uint64_t> arguments) override;
  void wait() override;
  bool launchBatch(std::span<const Launch> batch) override;
  std::shared_ptr<DriverEvent> record() override { return recordEvent(timed); }
  std::shared_ptr<DriverEvent> recordTime() override { return recordEvent(true); }
  void follow(const std::shared_ptr<DriverEvent> &event) override;
  tgt_rtl_native_handles nativeHandles() override;

private:
  std::shared_ptr<DriverEvent> recordEvent(bool withTime);

  ModuleContext &context;
  const ModuleApi &api;
  const bool timed;
  StreamHandle stream = nullptr;

  std::vector<void *> argumentAddresses;
};

} // namespace ompspirv::module_api
