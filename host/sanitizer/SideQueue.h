#pragma once

#include "host/devices/OffloadDevice.h"

namespace ompspirv::sanitizer {

/// For the sanitizer's own transfers, which stay out of the records and the profile.
class SideQueue {
public:
  explicit SideQueue(const OffloadDevice &device) : plugin(device.plugin) {
    plugin.check(plugin.acquire_queue(device.index, &queue));
  }
  ~SideQueue() { plugin.release_queue(queue); }
  SideQueue(const SideQueue &) = delete;
  SideQueue &operator=(const SideQueue &) = delete;

  void write(Address to, const void *host, uint64_t size) const {
    plugin.check(plugin.data_submit(queue, pointerTo(to), host, size));
  }
  void read(void *host, Address from, uint64_t size) const {
    plugin.check(plugin.data_retrieve(queue, host, pointerTo(from), size));
  }
  void fill(Address to, uint8_t byte, uint64_t size) const {
    plugin.check(plugin.data_fill(queue, pointerTo(to), byte, size));
  }
  void wait() const { plugin.check(plugin.synchronize(queue)); }

  static void fillNow(const OffloadDevice &device, Address to, uint8_t byte, uint64_t size) {
    const SideQueue queue(device);
    queue.fill(to, byte, size);
    queue.wait();
  }

private:
  const PluginApi &plugin;
  tgt_rtl_queue *queue = nullptr;
};

} // namespace ompspirv::sanitizer
