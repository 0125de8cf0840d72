#pragma once

#include "backends/module_api/Context.h"

namespace ompspirv::module_api {

class ModuleEvent final : public DriverEvent {
public:
  /// The card must be current.
  ModuleEvent(const ModuleContext &context, bool timed);
  ~ModuleEvent() override;
  ModuleEvent(const ModuleEvent &) = delete;
  ModuleEvent &operator=(const ModuleEvent &) = delete;

  bool isDone() override;
  void wait() override;
  uint64_t nanosecondsSince(DriverEvent &earlier) override;
  [[nodiscard]] EventHandle handle() const { return event; }

private:
  const ModuleContext &context;
  EventHandle event = nullptr;
};

} // namespace ompspirv::module_api
