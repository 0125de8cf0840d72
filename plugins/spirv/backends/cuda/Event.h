#pragma once

#include "backends/Backend.h"
#include "backends/cuda/Api.h"

namespace ompspirv::cuda {

class CudaEvent final : public DriverEvent {
public:
  /// The device's context must be current.
  CudaEvent(const CudaTarget &target, bool timed);
  ~CudaEvent() override;
  CudaEvent(const CudaEvent &) = delete;
  CudaEvent &operator=(const CudaEvent &) = delete;

  bool isDone() override;
  void wait() override;
  uint64_t nanosecondsSince(DriverEvent &earlier) override;
  [[nodiscard]] EventHandle handle() const { return event; }

private:
  const CudaTarget &target;
  EventHandle event = nullptr;
};

} // namespace ompspirv::cuda
