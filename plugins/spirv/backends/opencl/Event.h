#pragma once

#include "backends/Backend.h"
#include "backends/opencl/Api.h"

namespace ompspirv::opencl {

using OwnedEvent = std::unique_ptr<_cl_event, decltype(cl_icd_dispatch::clReleaseEvent)>;

/// CL_COMPLETE, a larger value while the command is pending, or the negative code of its failure.
cl_int statusOf(const OpenClTarget &target, cl_event event);

class OpenClEvent final : public DriverEvent {
public:
  OpenClEvent(const OpenClTarget &target, OwnedEvent marker, uint64_t commandsBefore)
      : marker(std::move(marker)), commandsBefore(commandsBefore), target(target) {}

  bool isDone() override;
  void wait() override;
  uint64_t nanosecondsSince(DriverEvent &earlier) override;

  const OwnedEvent marker;
  const uint64_t commandsBefore; ///< Since its stream was made.

private:
  [[nodiscard]] uint64_t time() const;

  const OpenClTarget &target;
};

} // namespace ompspirv::opencl
