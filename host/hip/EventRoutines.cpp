#include "host/hip/Stream.h"

using namespace ompspirv;
using namespace ompspirv::hip;

namespace {

/// The latest time that an event was recorded.
struct Recording {
  Device *device = nullptr;
  Marker marker; ///< Null if it never was, or only in a stream that was being captured.
  uint64_t order = 0;
  std::weak_ptr<Graph> capture;

  [[nodiscard]] bool isDone() const {
    int32_t done = 1;
    if (marker)
      device->plugin.check(device->plugin.poll_event(marker.get(), &done));
    return done != 0;
  }
};

struct Event {
  bool tellsTime = true;
  std::mutex mutex;
  Recording latest;
};

using Events = Handles<Event, hipEvent_t>;

Recording latestOf(hipEvent_t handle) {
  require(!hasEnded(), hipErrorDeinitialized);
  const std::shared_ptr<Event> event = Events::get().find(handle);
  const std::scoped_lock lock(event->mutex);
  return event->latest;
}

} // namespace

hipError_t hipEventCreate(hipEvent_t *event) {
  return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  constexpr unsigned known = hipEventBlockingSync | hipEventDisableTiming |
                             hipEventDisableSystemFence | hipEventReleaseToDevice |
                             hipEventReleaseToSystem;
  return attempt([&] {
    require(event != nullptr && (flags & ~known) == 0);
    Device::current();
    auto created = std::make_shared<Event>();
    created->tellsTime = (flags & hipEventDisableTiming) == 0;
    *event = Events::get().add(std::move(created));
  });
}

hipError_t hipEventDestroy(hipEvent_t event) {
  return attempt([&] { Events::get().remove(event); });
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  static std::atomic<uint64_t> recordings = 0;
  return attempt([&] {
    const std::shared_ptr<Event> found = Events::get().find(event);
    const std::shared_ptr<Stream> on = Stream::find(stream);
    Recording recording{&on->device, on->capture ? nullptr : on->mark(), ++recordings, on->capture};
    const std::scoped_lock lock(found->mutex);
    std::swap(found->latest, recording);
  });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return attempt([&] {
    require(flags == 0);
    const Recording recording = latestOf(event);
    const std::shared_ptr<Stream> follower = Stream::find(stream);
    // The follower joins the capture. A graph runs in one stream, so it needs no wait.
    if (const std::shared_ptr<Graph> graph = recording.capture.lock()) {
      require(follower->kind != Stream::Kind::Default &&
                  (!follower->capture || follower->capture == graph),
              hipErrorStreamCaptureUnsupported);
      follower->capture = graph;
    } else if (recording.marker) {
      follower->follow(recording.marker);
    }
  });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return attempt([&] {
    if (const Recording recording = latestOf(event); recording.marker) {
      const PluginApi &plugin = recording.device->plugin;
      plugin.check(plugin.wait_for_event(recording.marker.get()));
    }
  });
}

hipError_t hipEventQuery(hipEvent_t event) {
  bool isDone = true;
  const hipError_t status = attempt([&] { isDone = latestOf(event).isDone(); });
  return isDone ? status : hipErrorNotReady;
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end) {
  bool areDone = true;
  const hipError_t status = attempt([&] {
    require(milliseconds != nullptr);
    Recording first = latestOf(start);
    Recording second = latestOf(end);
    require(first.marker && second.marker && first.device == second.device &&
                Events::get().find(start)->tellsTime && Events::get().find(end)->tellsTime,
            hipErrorInvalidHandle);
    areDone = first.isDone() && second.isDone();
    if (!areDone)
      return;
    const bool isBackwards = second.order < first.order;
    if (isBackwards)
      std::swap(first, second);
    const PluginApi &plugin = first.device->plugin;
    uint64_t nanoseconds = 0;
    plugin.check(plugin.get_elapsed_time(first.marker.get(), second.marker.get(), &nanoseconds));
    *milliseconds = static_cast<float>(static_cast<double>(static_cast<int64_t>(nanoseconds)) *
                                       (isBackwards ? -1e-6 : 1e-6));
  });
  return areDone ? status : hipErrorNotReady;
}
