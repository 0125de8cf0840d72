// What the rest of the runtime tells the host's half of -fsanitize=address. Call the others only
// while `isActive`. docs/sanitizer.md describes the whole.
#pragma once

#include "host/devices/OffloadDevice.h"
#include "host/mapping/Items.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace ompspirv::sanitizer {

inline std::atomic<bool> active = false;
/// If this is so when the first checked image comes, there is device memory that has no record.
inline std::atomic<bool> hasUnrecordedMemory = false;

inline bool isActive() { return active.load(std::memory_order_relaxed); }
/// For good, if the image has checks.
void activateFor(std::span<const char> image);

/// The directive that this thread is in.
class InDirective {
public:
  explicit InDirective(const Ident *location) : location(location) {
    if (isActive())
      outer = std::exchange(current, this);
  }
  ~InDirective() {
    if (isActive())
      current = outer;
  }
  InDirective(const InDirective &) = delete;
  InDirective &operator=(const InDirective &) = delete;

  static inline thread_local InDirective *current = nullptr;
  const Ident *location;
  std::span<const Item> items; ///< Of a target region, once they are mapped.

private:
  InDirective *outer = nullptr;
};

void imageLoaded(OffloadDevice &device, const OffloadDevice::LoadedModule &image);
void imageUnloading(OffloadDevice &device, tgt_rtl_image *image);

/// How much to leave unused at each end of a block: a multiple of `blockAlignment`.
uint64_t marginFor(uint64_t size);
void allocated(OffloadDevice &device, OffloadDevice::Storage storage, uint64_t size,
               std::span<char> withMargins);
void mapped(OffloadDevice &device, const Mapping &mapping);
/// Takes the block over, to free it much later. False for one that has no record.
bool release(OffloadDevice &device, OffloadDevice::Storage storage);

/// These two are for device memory that a copy or fill is about to use. They stop the program if
/// it overruns its block.
void copyingTo(OffloadDevice &device, Address begin, uint64_t size);
void copyingFrom(OffloadDevice &device, Address begin, uint64_t size);
/// This thread's copies have ended.
void copiesDone();

/// Ordinary host memory that kernels may use where it lies.
void allowHostRange(const void *begin, uint64_t size);
void forgetHostRange(const void *begin);
/// The program has a mapping's device address, or the driver's own objects, for code without
/// checks.
void exposeMapping(OffloadDevice &device, Address within);
void exposeDriver();

struct Kernel {
  const char *name;
  tgt_rtl_image *image;
  tgt_rtl_kernel *handle;
};
/// Launches it. If it has checks, waits for it too, and reports what they found. Gives the
/// failure that the wait found, if it was of another kind.
[[nodiscard]] std::optional<Error> launch(OffloadDevice &device, tgt_rtl_queue *queue,
                                          const Kernel &kernel, tgt_rtl_launch &request);

} // namespace ompspirv::sanitizer
