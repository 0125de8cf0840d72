#pragma once

#include "host/hip/Device.h"
#include "host/hip/Handles.h"

#include <functional>

namespace ompspirv::hip {

/// Commands that were captured from streams, in an order in which they can run.
struct Graph {
  std::vector<std::function<void(Stream &)>> commands;
};

/// A fixed point in a stream's work.
using Marker = std::shared_ptr<tgt_rtl_event>;

/// A queue of the plugin's, with HIP's rule that the default stream and the blocking ones wait for
/// each other's earlier work.
class Stream {
public:
  enum class Kind : uint8_t { Default, Blocking, NonBlocking };

  /// A null handle is the current device's default stream.
  static std::shared_ptr<Stream> find(hipStream_t handle);

  Stream(Device &device, Kind kind);
  ~Stream();

  /// Runs a function of a stream on this one, or keeps it if this one is being captured.
  template <class Command>
  void runOrCapture(const Command &command) {
    if (capture)
      capture->commands.emplace_back(command);
    else
      command(*this);
  }

  /// `call` gives the plugin one operation for the queue, and returns the plugin's status.
  template <class Call>
  void issue(const Call &call) {
    prepare();
    const int32_t status = call(queue);
    ++issued;
    plugin.check(status);
  }
  /// Of the operation that was issued last, while profiling.
  [[nodiscard]] tgt_rtl_timing lastTiming() const;

  /// For a failure that was found before the program asked.
  void failAtWait(const Error &failure);

  Marker mark();
  void follow(const Marker &marker);
  /// These two take in the streams that this one would wait for, if it is the default one.
  void synchronize();
  bool isIdle();
  /// For its own work alone.
  void wait();
  /// The host may now do what is next in the stream.
  void waitForTurn();

  Device &device;
  const PluginApi &plugin;
  const Kind kind;
  std::shared_ptr<Graph> capture;
  bool beganCapture = false;

private:
  void prepare();
  Marker markNow();
  /// `followed` is how many of the other's operations this one has been told to wait for.
  void catchUp(Stream &other, std::atomic<uint64_t> &followed);

  tgt_rtl_queue *queue = nullptr;
  std::atomic<uint64_t> issued = 0;
  std::atomic<uint64_t> finished = 0;
  std::atomic<const Error *> earlyFailure = nullptr;
  // For a blocking stream.
  std::atomic<uint64_t> followedOfDefault = 0;
  std::atomic<uint64_t> followedByDefault = 0;
};

using Streams = Handles<Stream, hipStream_t>;

inline auto createdStreams(const Device &device) {
  return Streams::get().select([&](const Stream &stream) { return &stream.device == &device; });
}

} // namespace ompspirv::hip
